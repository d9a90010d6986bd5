// Directives that would do nothing in silence.
// RUN: %offloadcc -fsyntax-only -Xclang -verify %s
// clang-format off
static double A[64];

#pragma acc routine vector
static void fill(void) {
#pragma acc loop
  for (int I = 0; I < 64; ++I) A[I] = 0;
}
#pragma acc declare create(A)

int main(void) {
  // expected-warning@+2 {{this region has no 'loop' directive}}
  // expected-note@+1 {{write 'parallel loop'}}
#pragma acc parallel
  for (int I = 0; I < 64; ++I) A[I] = I;
#pragma acc parallel num_gangs(1)
  for (int I = 0; I < 64; ++I) A[I] = I;
#pragma acc parallel
  for (int I = 0; I < 2; ++I) fill();

  // expected-warning@+1 {{a directive starts with '#pragma acc'}}
#pragma kernels
  // expected-warning@+1 {{a directive starts with '#pragma acc'}}
#pragma parallel loop
  // expected-warning@+1 {{expected 'offload_attribute'}}
#pragma offload_tranfer target(mic)
#pragma parallel always
#pragma loop count(64)
  for (int I = 0; I < 64; ++I) A[I] = I;

  // expected-warning@+2 {{this loop is in no compute construct}}
  // expected-note@+1 {{write 'parallel loop'}}
#pragma acc loop
  for (int I = 0; I < 64; ++I) A[I] = I;
}
