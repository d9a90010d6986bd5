// The advice in a note must not lead into a race.
// RUN: not %offloadcc --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
enum { N = 64 };
static double a[N];

int lastIndex(void) {
  int last = 0, only = 0;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: a scalar in no clause is 'firstprivate' here; give it a 'reduction'
#pragma acc parallel loop
  for (int i = 0; i < N; ++i)
    if (a[i] > 0)
      last = i;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: a scalar in no clause is 'firstprivate' here; add 'copy(only)'
#pragma acc serial
  only = a[0];
  // CHECK-DAG: :[[#@LINE+2]]:{{.*}} warning: the host reads 'last'
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: the host reads 'only'
  return last + only;
}

void noLoopDirective(void) {
  // CHECK-DAG: :[[#@LINE+2]]:{{.*}} warning: this region has no 'loop' directive
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: write 'parallel loop' only if the iterations are independent
#pragma acc parallel
  {
    a[0] = 1;
    for (int i = 1; i < N; ++i)
      a[i] += a[i - 1];
  }
}

void orphan(void) {
  // CHECK-DAG: :[[#@LINE+2]]:{{.*}} warning: this loop is in no compute construct and no 'routine'
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: write 'parallel loop' to share it out
#pragma acc loop
  for (int i = 0; i < N; ++i)
    a[i] = 0;
}

static void calledByRegion(double *to) {
#pragma acc loop vector
  for (int i = 0; i < N; ++i)
    to[i] = 0;
}

// CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: make it a local variable or a parameter
static double temporary;
static double square(double x) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: 'square' runs on the device, which has no copy of 'temporary'
  temporary = x;
  return temporary * temporary;
}

void caller(void) {
#pragma acc parallel num_gangs(1)
  calledByRegion(a);
#pragma acc parallel loop
  for (int i = 0; i < N; ++i)
    a[i] = square(i);

  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: this pragma is ignored
#pragma parallel async pcopy(a)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: this pragma is ignored
#pragma loop
#pragma parallel private(a)
  for (int i = 0; i < N; ++i)
    a[i] = 0;
}
