#include "bench.h"

enum { N = 2048, SIZE = N * N, BLOCK = 32 };

__attribute__((noinline)) void transpose(double *to, double *from, int n) {
#if ACC
#pragma acc parallel loop tile(32, 32) present(to[0 : n * n], from[0 : n * n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      to[i * n + j] = from[j * n + i];
#else
#pragma omp parallel for
  for (int top = 0; top < n; top += BLOCK)
    for (int left = 0; left < n; left += BLOCK)
      for (int i = top; i < top + BLOCK; i++)
        for (int j = left; j < left + BLOCK; j++)
          to[i * n + j] = from[j * n + i];
#endif
}

int main(void) {
  double *to = numbers(SIZE, 1), *from = numbers(SIZE, 2);
#if ACC
#pragma acc data copyout(to[0 : SIZE]) copyin(from[0 : SIZE])
#endif
  TIME(10, 1) transpose(to, from, N);
  return report(checksum(to, SIZE));
}
