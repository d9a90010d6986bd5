// Loops that were declared parallel, and that depend on an order all the same.
// RUN: %offloadcc -O2 -Xclang -verify %s -fsyntax-only
// RUN: %offloadcc -O2 -w %s -o %t && env ACC_NUM_CORES=4 %t
#include <assert.h>

enum { N = 200000 };
static double A[N], B[N];

static void runOfLoops(void) {
#pragma acc parallel num_gangs(8)
  {
    int I;
#pragma acc loop gang
    for (I = 0; I < N; ++I)
      A[I] = I;
#pragma acc loop gang
    for (I = 0; I < N; ++I)
      B[I] = A[N - 1 - I];
  }
  assert(B[0] == N - 1 && B[N - 1] == 0);
}

static void gangKeepsItsScalar(void) {
  int Taken = 0, Counts[2];
#pragma acc parallel num_gangs(2) copyout(Counts)
  {
#pragma acc loop gang
    for (int I = 0; I < 2; ++I)
      Taken = 5 + I;
#pragma acc loop gang
    for (int I = 0; I < 2; ++I)
      Counts[I] = Taken;
  }
  assert(Counts[0] == 5 && Counts[1] == 6);
}

static void races(void) {
  double Sums[2] = {0, 0}, Scratch[2];
#pragma acc parallel loop
  for (int J = 0; J < 2; ++J)
#pragma acc loop
    // expected-warning@+1 {{every iteration writes and reads 'Sums[J]'}}
    for (int I = 0; I < N; ++I)
      Sums[J] += A[I];
  assert(Sums[1] == N * (N - 1.0) / 2);

#pragma acc parallel loop
  // expected-warning@+1 {{writes 'A[I]' and another reads it as 'A[I - 1]'}}
  for (int I = 1; I < N; ++I)
    A[I] = A[I - 1] + 2;
  assert(A[N - 1] == 2 * (N - 1));

  // Their nearest neighbours that have no race.
#pragma acc parallel loop
  for (int I = 1; I < N; I += 2)
    A[I] = A[I - 1];
#pragma acc parallel loop
  for (int I = 1; I < N; ++I)
    if (I % 2)
      A[I] = A[I - 1];
#pragma acc parallel loop
  for (int I = 0; I < N; ++I)
    if (I == 0)
      Sums[0] += 1;
#pragma acc parallel private(Scratch)
#pragma acc loop gang
  for (int I = 0; I < N; ++I) {
    Scratch[0] = A[I];
    B[I] = Scratch[0];
  }
  assert(B[3] == 4);
}

int main(void) {
  runOfLoops();
  gangKeepsItsScalar();
  races();
}
