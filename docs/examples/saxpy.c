/* y = a*x + y in Intel's dialect. x is sent once and stays on the device. */
#include <stdio.h>
#include <stdlib.h>

enum { Count = 1000 };

__attribute__((target(mic))) static void saxpy(float A, const float *X,
                                               float *Y) {
#pragma omp parallel for
  for (int I = 0; I < Count; ++I)
    Y[I] += A * X[I];
}

int main(void) {
  float *X = malloc(Count * sizeof *X), *Y = calloc(Count, sizeof *Y);
  for (int I = 0; I < Count; ++I)
    X[I] = I;

  // clang-format off
#pragma offload_transfer target(mic:0) in(X : length(Count) free_if(0))
  for (float A = 1; A <= 3; ++A) {
#pragma offload target(mic:0) in(X : length(0) alloc_if(0) free_if(0)) \
    inout(Y : length(Count))
    saxpy(A, X, Y);
  }
#pragma offload_transfer target(mic:0) nocopy(X : length(Count) alloc_if(0) free_if(1))
  // clang-format on

  printf("y[%d] = %g\n", Count - 1, Y[Count - 1]);
  free(X);
  free(Y);
}
