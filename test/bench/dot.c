#include "bench.h"

__attribute__((noinline)) double dot(double *a, double *b, int n) {
  double sum = 0;
#if ACC
#pragma acc parallel loop present(a[0 : n], b[0 : n]) reduction(+ : sum)
#else
#if LEO
#pragma offload target(mic : 0) in(a, b : length(0) REUSE)in(n)
#endif
#pragma omp parallel for simd reduction(+ : sum)
#endif
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

int main(void) {
  int n = 1 << 23;
  double *a = numbers(n, 1), *b = numbers(n, 2), total = 0;
#if ACC
#pragma acc enter data copyin(a[0 : n], b[0 : n])
#elif LEO
#pragma offload_transfer target(mic : 0) in(a, b : length(n) KEEP)
#endif
  TIME(30, 1) total += dot(a, b, n);
  return report(total);
}
