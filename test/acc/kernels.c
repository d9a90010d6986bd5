// `kernels` finds what is parallel, and gives the serial answer regardless.
// RUN: %offloadcc -O2 -Minfo=accel %s -o %t -lm 2>&1 | FileCheck %s
// RUN: %t
#include <assert.h>
#include <math.h>
#include <stdlib.h>

// CHECK-LABEL: shift:
static void shift(double *To, const double *From, int Count) {
  // CHECK-DAG: [[#@LINE+3]], Generating implicit copy(To[
  // CHECK-DAG: [[#@LINE+2]], Generating implicit copyin(From[
  // CHECK-DAG: [[#@LINE+2]], Loop is parallel if a run-time test finds no overlap
#pragma acc kernels
  for (int I = 0; I < Count; I++)
    To[I] = From[I] + 1;
}

// CHECK-LABEL: relax:
static int relax(void) {
  static double Old[50], New[50];
  double Change = 1;
  int Steps = 0, I;
  Old[0] = 1;
#pragma acc kernels
  while (Change > 0.01) {
    const double Half = 0.5;
    Change = 0;
    // CHECK: [[#@LINE+2]], Loop is parallel: gang
    // CHECK: [[#@LINE+1]], Generating implicit reduction(max:Change)
    for (I = 1; I < 49; I++) {
      New[I] = Half * (Old[I - 1] + Old[I + 1]);
      Change = fmax(Change, fabs(New[I] - Old[I]));
    }
    New[0] = 1;
    for (I = 0; I < 49; I++)
      Old[I] = New[I];
    if (++Steps == 1000)
      break;
  }
  assert(Old[1] > 0.8 && Old[1] < 0.9);
  return Steps;
}

// The label would be in a kernel, and the `goto` in the host's code.
static int repeat(void) {
  int Values[8] = {0}, Passes = 0;
#pragma acc kernels
  {
  Again:
    for (int I = 0; I < 8; I++)
      Values[I] += I;
    if (++Passes < 3)
      goto Again;
  }
  return Values[7];
}

// CHECK-LABEL: main:
int main(void) {
  enum { N = 100000 };
  double *Values = calloc(2 * N, sizeof(double)), Last = 0;
  shift(Values + N, Values, N);
  assert(Values[N] == 1 && Values[2 * N - 1] == 1);
  shift(Values + 1, Values, N);
  assert(Values[N] == N);
  assert(relax() == 48);
  assert(repeat() == 21);

  int Found = 0;
#pragma acc kernels copy(Values[0 : N])
  {
    // CHECK: [[#@LINE+1]], Loop runs sequentially: {{.*}}Values
    for (int I = 1; I < N; I++)
      Values[I] = Values[I - 1] + 2;
    // CHECK: [[#@LINE+1]], Loop runs sequentially: {{.*}}Last
    for (int I = 0; I < N; I++)
      Last = Values[I];
#pragma acc loop independent
    for (int I = 0; I < N; I++)
      if (Values[I] == 10)
        Found = 1;
  }
  assert(Last == 2 * (N - 1) && Found);
}
