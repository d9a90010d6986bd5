#include "bench.h"

/* y = A x, with A in compressed rows. */
__attribute__((noinline)) void multiply(double *y, int *row, int *column,
                                        double *value, double *x, int n) {
#if ACC
#pragma acc parallel loop present(y, row, column, value, x)
#else
#if LEO
#pragma offload target(mic : 0)                                                \
    in(n)in(y, row, column, value, x : length(0) REUSE)
#endif
#pragma omp parallel for
#endif
  for (int i = 0; i < n; i++) {
    double sum = 0;
#if ACC
#pragma acc loop reduction(+ : sum)
#else
#pragma omp simd reduction(+ : sum)
#endif
    for (int k = row[i]; k < row[i + 1]; k++)
      sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}

int main(void) {
  int n = 200000, size = 0;
  int *row = malloc((n + 1) * sizeof *row);
  int *column = malloc(40 * n * sizeof *column);
  for (int i = 0; i < n; i++) {
    row[i] = size;
    for (int k = 0; k < 20 + i % 17; k++)
      column[size++] = (i + k * k * 7) % n;
  }
  row[n] = size;
  double *value = numbers(size, 1), *x = numbers(n, 2), *y = numbers(n, 3);
#if ACC
#pragma acc enter data copyin(row[0 : n + 1], column[0 : size],                \
                              value[0 : size], x[0 : n], y[0 : n])
#elif LEO
#pragma offload_transfer target(mic : 0) in(row : length(n + 1) KEEP)          \
    in(column, value : length(size) KEEP)in(x, y : length(n) KEEP)
#endif
  TIME(30, 1) multiply(y, row, column, value, x, n);
#if ACC
#pragma acc exit data copyout(y[0 : n])
#elif LEO
#pragma offload_transfer target(mic : 0) out(y : length(n) FREE)
#endif
  return report(checksum(y, n));
}
