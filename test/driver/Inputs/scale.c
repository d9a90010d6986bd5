// Prints "host=1 device=3 a=6": the device's Factor is its own.
#include <stdio.h>

int Factor = 3;
#pragma acc declare create(Factor)

#pragma acc routine seq
int scaled(int X) { return X * Factor; }

int main(void) {
  int A[2] = {1, 2};
#pragma acc update device(Factor)
  Factor = 1;
#pragma acc parallel loop copy(A)
  for (int I = 0; I < 2; ++I)
    A[I] = scaled(A[I]);
  printf("host=%d device=%d a=%d\n", Factor, A[0], A[1]);
  return 0;
}
