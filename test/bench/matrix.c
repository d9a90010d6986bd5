#include "bench.h"

__attribute__((noinline)) void multiply(double *c, double *a, double *b,
                                        int n) {
#if ACC
#pragma acc parallel loop present(a[0 : n * n], b[0 : n * n], c[0 : n * n])
#else
#if LEO
#pragma offload target(mic : 0) in(a, b, c : length(0) REUSE)in(n)
#endif
#pragma omp parallel for
#endif
  for (int i = 0; i < n; i++) {
#if ACC
#pragma acc loop seq
#endif
    for (int k = 0; k < n; k++) {
#if ACC
#pragma acc loop
#else
#pragma omp simd
#endif
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
  }
}

int main(void) {
  int n = 320, size = n * n;
  double *a = numbers(size, 1), *b = numbers(size, 2), *c = numbers(size, 3);
#if ACC
#pragma acc enter data copyin(a[0 : size], b[0 : size], c[0 : size])
#elif LEO
#pragma offload_transfer target(mic : 0) in(a, b, c : length(size) KEEP)
#endif
  TIME(30, 1) multiply(c, a, b, n);
#if ACC
#pragma acc exit data copyout(c[0 : size])
#elif LEO
#pragma offload_transfer target(mic : 0) out(c : length(size) FREE)
#endif
  return report(checksum(c, size));
}
