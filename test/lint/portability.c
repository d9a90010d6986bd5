// What offloadcc forgives and other compilers do not.
// RUN: %offloadcc --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <stdlib.h>

enum { N = 64 };
static double a[N], b[N];

int atomicScalar(void) {
  int count = 0;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: add 'copy(count)' here
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) {
#pragma acc atomic
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: OpenACC makes 'count' 'firstprivate'
    ++count;
  }
#pragma acc parallel loop copy(count)
  for (int i = 0; i < N; ++i) {
#pragma acc atomic
    ++count;
  }
  return count;
}

double reductions(void) {
  double sum = 0;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: add 'reduction(+:sum)' here
#pragma acc kernels loop independent
  for (int i = 0; i < N; ++i)
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: offloadcc finds this reduction of 'sum' by itself
    sum += a[i];
#pragma acc parallel loop auto
  for (int i = 0; i < N; ++i)
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: offloadcc finds this reduction of 'sum' by itself
    sum += a[i];
#pragma acc kernels loop
  for (int i = 0; i < N; ++i)
    sum += a[i];
  return sum;
}

void temporary(void) {
  double t = 0;
#pragma acc data copy(t)
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) {
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: 'copy' makes 't' shared
    t = a[i];
    b[i] = t * t;
  }
}

void twoLoops(void) {
#pragma acc parallel
  {
#pragma acc loop
    for (int i = 1; i < N; ++i)
      a[i] = i;
#pragma acc loop
    for (int i = 1; i < N; ++i)
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: with another compiler, other gangs may not have finished the loop that writes 'a'
      b[i] = a[i] - a[i - 1];
  }
}

void endOfMapping(double *in, double *out, int n) {
#pragma acc enter data copyin(in[0 : n])
#pragma acc parallel loop present(in[0 : n], out[0 : n]) async(1)
  for (int i = 0; i < n; ++i)
    out[i] = in[i];
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: another compiler may free 'in' on the device while a queued region still uses it
#pragma acc exit data delete(in[0 : n])
}

void afterWait(double *in, double *out, int n) {
#pragma acc enter data copyin(in[0 : n])
#pragma acc parallel loop present(in[0 : n], out[0 : n]) async(1)
  for (int i = 0; i < n; ++i)
    out[i] = in[i];
#pragma acc exit data delete(in[0 : n]) wait(1)
}

void heldTwice(double *in, double *out, int n) {
#pragma acc enter data copyin(in[0 : n])
#pragma acc enter data copyin(in[0 : n])
#pragma acc parallel loop present(in[0 : n], out[0 : n]) async(1)
  for (int i = 0; i < n; ++i)
    out[i] = in[i];
#pragma acc exit data delete(in[0 : n])
}

void endOfConstruct(double *out) {
  double table[N] = {1};
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: another compiler may free 'table'
#pragma acc data copyin(table)
  {
#pragma acc parallel loop present(out[0 : N]) async
    for (int i = 0; i < N; ++i)
      out[i] = table[i];
  }
}

static float *kept;

void findsBuffer(float *p, float *q, float *r) {
#pragma offload_transfer target(mic) in(q : length(N) free_if(0))
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: with Intel's compiler, 'nocopy' leaves 'p' null
#pragma offload target(mic) nocopy(p, q, kept)                                 \
    in(r : length(0) alloc_if(0) free_if(0))
  p[0] = q[0] + r[0] + kept[0];
}
