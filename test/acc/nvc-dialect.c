// Forms that the specification lacks and nvc takes.
// RUN: %offloadcc --lint -fopenmp -Xclang -verify %s
// RUN: %offloadcc -w -fopenmp %s -o %t && %t
#include <assert.h>

// expected-warning@+1 {{'routine' with no level is read as 'routine seq'}}
#pragma acc routine
static int twice(int X) { return 2 * X; }

int main(int Count, char **Arguments) {
  (void)Arguments;
  int A[6][6] = {0}, Left = 100;
#pragma acc parallel loop gang(4) pcopy(A)
  for (int I = 0; I < 6; I++)
  // expected-warning@+1 {{'gang' is ignored inside another 'gang' loop}}
#pragma acc loop gang vector(32)
    for (int J = 0; J < 6; J++)
      A[I][J] += twice(1);

  // expected-warning@+1 {{'region' is read as 'kernels'}}
#pragma acc region present_or_copy(A)
  A[0][0]++;

  // expected-warning@+2 {{OpenACC has no '-' reduction}}
  // expected-warning@+1 {{extra ',' is ignored}}
#pragma acc parallel loop reduction(- : Left) copyin(A, ) tile(Count, Count)
  for (int I = 0; I < 6; I++)
    for (int J = 0; J < 6; J++)
      Left -= A[I][J];
  assert(Left == 27);

#pragma acc parallel loop collapse(2) device_type(tesla) gang device_type(     \
    host) seq
  for (int I = 0; I < 6; I++)
    // expected-warning@+1 {{not collapsed}}
    for (int J = 0; J < I; J++)
      A[I][J] = 0;

  // expected-warning@+1 {{this OpenMP directive is ignored}}
#pragma omp parallel for
#pragma acc parallel loop
#pragma unroll 2
  for (int I = 0; I < 6; I++) {
#pragma acc cache(A[I : 1])
    A[I][5]++;
  }

#pragma acc parallel loop
  // expected-warning@+1 {{this loop runs sequentially}}
  for (int I = 0, J = 5; I < J; I++, J--)
    A[I][J] += 10;
  assert(A[5][0] == 0 && A[0][5] == 13 && A[2][3] == 12 && A[5][5] == 3);
}
