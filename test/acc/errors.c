// RUN: split-file %s %t
// RUN: %offloadcc --lint -Xclang -verify -Xclang -verify-ignore-unexpected=note %t/syntax.c
// RUN: %offloadcc --lint -Xclang -verify -Xclang -verify-ignore-unexpected=note %t/structure.c
// RUN: %offloadcc --lint -Xclang -verify %t/data.c
// RUN: not %offloadcc -c %t/typo.c -o %t/typo.o 2>&1 | FileCheck %s
// RUN: not ls %t/typo.o
// clang-format off

//--- syntax.c
int Global;
#pragma acc enter data copyin(Global) // expected-error {{must be inside a function}}
void syntax(int *P) {
#pragma acc paralel // expected-error {{unknown OpenACC directive 'paralel'}}
#pragma acc data cpyin(P[0:1]) // expected-error {{unknown OpenACC clause 'cpyin'}}
#pragma acc enter data copy(P[0:1]) // expected-error {{'copy' cannot be used on 'enter data'}}
#pragma acc update // expected-error {{needs a clause that lists data}}
#pragma acc update host(P[0:1) // expected-error {{expected ']'}}
#pragma acc loop gang[1] // expected-error {{'gang[...]' is not OpenACC}}
#pragma acc loop reduction(/:Global) // expected-error {{expected one of the operators}}
#pragma acc update host(P[0:1])
}

//--- structure.c
int structure(int *P, int N, double D) {
#pragma acc data copy(P[0:N])
  if (N) return 1; // expected-error {{cannot jump out of 'data'}}
  while (N)
#pragma acc parallel
    break; // expected-error {{cannot jump out of 'parallel'}}
  goto Inside; // expected-error {{cannot jump into 'serial'}}
#pragma acc serial
  {
  Inside:;
#pragma acc update host(N) // expected-error {{'update' cannot be used inside 'serial'}}
#pragma acc kernels // expected-error {{'kernels' cannot be used inside 'serial'}}
    while (N) break;
  }
#pragma acc parallel loop
  N++; // expected-error {{must be followed by a loop}}
#pragma acc atomic
  N = 1; // expected-error {{cannot be atomic}}
#pragma acc parallel loop collapse(N) // expected-error {{needs a positive constant}}
  for (int I = 0; I < N; I++);
#pragma acc parallel reduction(&:D) // expected-error {{cannot reduce 'D'}}
  ;
#pragma acc update host(N[0:1]) // expected-error {{cannot take a section of 'int'}}
#pragma acc update host(P[0:4:2]) // expected-error {{with no stride}}
#pragma acc update host(N + 1) // expected-error {{must be a variable}}
  return 0;
}

//--- data.c
int Hidden; // expected-note {{declare create(Hidden)}}
static int peek(void) { return Hidden; } // expected-error {{has no copy of 'Hidden'}}

void data(float *P, float **Rows, int N) {
  // expected-error@+2 {{cannot tell how many elements of 'P' to copy}}
  // expected-note@+1 {{give a length, as in 'P[0:count]'}}
#pragma acc enter data copyin(P)
#pragma acc enter data copyin(P[0:N])
#pragma acc exit data delete(P)
  // expected-error@+2 {{the elements of 'Rows' are pointers}}
  // expected-note@+1 {{'Rows[0:rows][0:columns]'}}
#pragma acc enter data copyin(Rows[0:N])
#pragma acc enter data create(Rows[0:N])
#pragma acc serial default(none) // expected-note {{list 'P' in a data clause}}
  P[0] = peek(); // expected-error {{'P' is in no clause}}
}

//--- typo.c
void typo(int *Values, int Count) {
  // CHECK: typo.c:[[#]]:36: error: use of undeclared identifier 'Cuont'
#pragma acc update device(Values[0:Cuont])
}
