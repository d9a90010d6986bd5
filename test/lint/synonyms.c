// No rule goes by the spelling of a clause or of a callee.
// RUN: not %offloadcc --lint -fopenmp %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <openacc.h>

void square(double **rows, int n) {
#pragma acc parallel loop copy(rows[0 : n][0 : n])
  for (int i = 0; i < n; ++i)
    rows[i][i] = 1;
}

void spineOnly(double **other, int n) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: the elements of 'other' are pointers
#pragma acc parallel loop copy(other[0 : n])
  for (int i = 0; i < n; ++i)
    other[i][i] = 1;
}

void deviceRows(void) {
  double *rows[2];
  for (int i = 0; i < 2; ++i)
    rows[i] = acc_malloc(sizeof(double));
#pragma acc parallel loop copyin(rows)
  for (int i = 0; i < 2; ++i)
    *rows[i] = 1;
}

void twice(float *v, int n) {
#pragma acc parallel loop present_or_copyout(v[0 : n])
  for (int i = 0; i < n; ++i)
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: the device reads 'v' before
    v[i] *= 2;
}

static void negate(float *to, const float *from, int n) {
#pragma acc parallel loop copyout(to[0 : n]) copyin(from[0 : n])
  for (int i = 0; i < n; ++i)
    to[i] = -from[i];
}

void inPlace(float *v, int n) { negate(v, v, n); }

__attribute__((target(mic))) int clockTicks(int), enter(void), leave(void);

int total(int n) {
  int racy = 0, guarded = 0;
#pragma offload target(mic)
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all update 'racy'
    racy += clockTicks(i);
#pragma offload target(mic)
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    enter();
    guarded += i;
    leave();
  }
  return racy + guarded;
}
