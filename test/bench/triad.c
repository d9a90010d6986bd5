#include "bench.h"

/* The 1,024-element loop is this program too. */
#ifndef LENGTH
#define LENGTH (1 << 23)
#endif

__attribute__((noinline)) void triad(double *a, double *b, double *c, int n) {
#if ACC
#pragma acc parallel loop present(a[0 : n], b[0 : n], c[0 : n])
#else
#if LEO
#pragma offload target(mic : 0) in(a, b, c : length(0) REUSE)in(n)
#endif
#pragma omp parallel for simd
#endif
  for (int i = 0; i < n; i++)
    a[i] = b[i] + 3 * c[i];
}

int main(void) {
  int n = LENGTH;
  double *a = numbers(n, 1), *b = numbers(n, 2), *c = numbers(n, 3);
#if ACC
#pragma acc enter data copyin(a[0 : n], b[0 : n], c[0 : n])
#elif LEO
#pragma offload_transfer target(mic : 0) in(a, b, c : length(n) KEEP)
#endif
  TIME(20, (1 << 21) / n + 1) triad(a, b, c, n);
#if ACC
#pragma acc exit data copyout(a[0 : n])
#elif LEO
#pragma offload_transfer target(mic : 0) out(a : length(n) FREE)
#endif
  return report(checksum(a, n));
}
