#include "bench.h"

/* One sweep of a Laplace solver. Returns the sum of the squared changes. */
__attribute__((noinline)) double sweep(double *to, double *from, int n) {
  double change = 0;
#if ACC
#pragma acc parallel loop present(to[0 : n * n], from[0 : n * n])              \
    reduction(+ : change)
#else
#if LEO
#pragma offload target(mic : 0) in(to, from : length(0) REUSE)in(n)
#endif
#pragma omp parallel for reduction(+ : change)
#endif
  for (int i = 1; i < n - 1; i++) {
#if ACC
#pragma acc loop reduction(+ : change)
#else
#pragma omp simd reduction(+ : change)
#endif
    for (int j = 1; j < n - 1; j++) {
      double mean = 0.25 * (from[(i - 1) * n + j] + from[(i + 1) * n + j] +
                            from[i * n + j - 1] + from[i * n + j + 1]);
      change += (mean - from[i * n + j]) * (mean - from[i * n + j]);
      to[i * n + j] = mean;
    }
  }
  return change;
}

int main(void) {
  int n = 2000;
  double *a = numbers(n * n, 1), *b = numbers(n * n, 1), change = 0;
#if ACC
#pragma acc enter data copyin(a[0 : n * n], b[0 : n * n])
#elif LEO
#pragma offload_transfer target(mic : 0) in(a, b : length(n *n) KEEP)
#endif
  TIME(20, 1) change += sweep(b, a, n) + sweep(a, b, n);
  return report(change);
}
