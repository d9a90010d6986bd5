/* A matrix product whose vector loop holds a sequential one. */
#include "bench.h"

__attribute__((noinline)) void multiply(double *c, double *a, double *b,
                                        int n) {
#pragma acc parallel loop collapse(2)                                          \
    present(a[0 : n * n], b[0 : n * n], c[0 : n * n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
#pragma acc loop seq
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

int main(void) {
  int n = 300, size = n * n;
  double *a = numbers(size, 1), *b = numbers(size, 2), *c = numbers(size, 3);
#pragma acc enter data copyin(a[0 : size], b[0 : size], c[0 : size])
  TIME(10, 1) multiply(c, a, b, n);
#pragma acc exit data copyout(c[0 : size])
  return report(checksum(c, size));
}
