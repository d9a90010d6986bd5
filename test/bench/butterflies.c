/* A Walsh transform down each column of many planes. For a GPU, a lane takes a
 * column and runs the whole nest; by hand, the columns are innermost. */
#include "bench.h"

enum { PLANES = 64, ROWS = 128, WIDTH = 72, SIZE = PLANES * ROWS * WIDTH };

#define BUTTERFLY(upper, lower)                                                \
  {                                                                            \
    double sum = upper + lower, difference = upper - lower;                    \
    upper = sum * 0.5, lower = difference * 0.5;                               \
  }

__attribute__((noinline)) void transform(double *a, int planes, int rows,
                                         int width) {
#if ACC
#pragma acc parallel loop gang present(a[0 : planes * rows * width])
  for (int k = 0; k < planes; k++)
#pragma acc loop vector
    for (int i = 0; i < width; i++)
      for (int gap = 1; gap < rows; gap *= 2)
        for (int group = 0; group < rows; group += 2 * gap)
          for (int j = group; j < group + gap; j++)
            BUTTERFLY(a[(k * rows + j) * width + i],
                      a[(k * rows + j + gap) * width + i])
#else
#pragma omp parallel for
  for (int k = 0; k < planes; k++)
    for (int gap = 1; gap < rows; gap *= 2)
      for (int group = 0; group < rows; group += 2 * gap)
        for (int j = group; j < group + gap; j++) {
          double *upper = a + (k * rows + j) * width,
                 *lower = upper + gap * width;
#pragma omp simd
          for (int i = 0; i < width; i++)
            BUTTERFLY(upper[i], lower[i])
        }
#endif
}

int main(void) {
  double *a = numbers(SIZE, 1);
#if ACC
#pragma acc data copy(a[0 : SIZE])
#endif
  TIME(40, 1) transform(a, PLANES, ROWS, WIDTH);
  return report(checksum(a, SIZE));
}
