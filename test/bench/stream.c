/* A triad over 256 MB in all, with its transfers. */
#include "bench.h"

int main(void) {
  int n = (256 << 20) / (3 * sizeof(double));
  double *a = numbers(n, 1), *b = numbers(n, 2), *c = numbers(n, 3);
  TIME(10, 1) {
#if ACC
#pragma acc parallel loop copyout(a[0 : n]) copyin(b[0 : n], c[0 : n])
#else
#pragma offload target(mic : 0) out(a : length(n)) in(b, c : length(n))
#pragma omp parallel for simd
#endif
    for (int i = 0; i < n; i++)
      a[i] = b[i] + 3 * c[i];
  }
  return report(checksum(a, n));
}
