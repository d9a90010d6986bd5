// Queues and signals become tasks where their function waits for them.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=REPORT < %t/report
// clang-format off
#include <assert.h>

enum { N = 1000 };
int a[N], b[N];

static void twoQueues(void) {
  // CHECK: char queue1, queue2; {{.*}}
#pragma acc data copy(a, b)
  {
    for (int round = 0; round < 3; ++round) {
      // CHECK: #pragma omp target teams distribute parallel for nowait depend(inout: queue1)
#pragma acc parallel loop async(1)
      for (int i = 0; i < N; ++i)
        a[i] += round;
    }
    // CHECK: #pragma omp target teams distribute parallel for nowait depend(inout: queue2) depend(in: queue1)
#pragma acc parallel loop wait(1) async(2)
    for (int i = 0; i < N; ++i)
      b[i] = 2 * a[i];
    // CHECK: #pragma omp taskwait
#pragma acc wait(2)
  }
  assert(b[N - 1] == 6);
}

static void numberedQueues(int count) {
  for (int k = 0; k < count; ++k) {
    // CHECK: #pragma omp target {{.*}} nowait depend(inout: queues[(unsigned)k % 16])
#pragma acc parallel loop copy(a[k * 100:100]) async(k)
    for (int i = k * 100; i < (k + 1) * 100; ++i)
      a[i] = k;
  }
#pragma acc wait
  assert(a[250] == 2);
}

// REPORT: queues.c:[[#@LINE+3]]: remark: the directives of 'leavesItRunning' now run to their end
static void leavesItRunning(int step) {
  // CHECK: #pragma omp target teams distribute parallel for map(tofrom: a)
#pragma acc parallel loop copy(a) async
  for (int i = 0; i < N; ++i)
    a[i] = step;
}

// A small upload reads its source at the directive, and a task when it runs.
// REPORT: queues.c:[[#@LINE+7]]: remark: {{.*}} the host may change 'step' before its wait
static void reusesItsSource(void) {
  int step[1], seen[4];
#pragma acc data create(step) copyout(seen)
  {
    for (int t = 0; t < 4; ++t) {
      step[0] = 10 * t;
#pragma acc update device(step) async(1)
#pragma acc serial async(1)
      seen[t] = step[0];
    }
#pragma acc wait(1)
  }
  assert(seen[0] == 0 && seen[3] == 30);
}

static int factor = 1;
static void nextFactor(void) { ++factor; }

// REPORT: queues.c:[[#@LINE+7]]: remark: {{.*}} the host may change 'factor' before its wait
static void changesItInACall(void) {
#pragma acc data copyout(a)
  {
#pragma acc serial
    a[0] = 0;
    for (int t = 0; t < 4; ++t) {
#pragma acc kernels async(1)
      a[0] += factor;
      nextFactor();
    }
#pragma acc wait(1)
  }
  assert(a[0] == 10);
}

// REPORT: queues.c:[[#@LINE+6]]: remark: {{.*}} the host may change 'limits' before its wait
static void changesItByAnotherName(void) {
  int limits[1] = {1}, *first = limits, sum = 0;
#pragma acc data copy(sum)
  {
    for (int t = 0; t < 4; ++t) {
#pragma acc serial copy(sum) async(1)
      sum += limits[0];
      ++*first;
    }
#pragma acc wait(1)
  }
  assert(sum == 10);
}

static void signals(int *p) {
  int value = 1, result = 0;
  // CHECK: #pragma omp target enter data map(always, to: p[0:N]) nowait depend(inout: card0)
#pragma offload_transfer target(mic) in(p : length(N) free_if(0)) signal(p)
  // CHECK: #pragma omp target map(from: result) nowait depend(inout: card0)
#pragma offload target(mic) nocopy(p) in(value) out(result) wait(p) signal(&result)
  result = p[0] + value;
  value = 100;
  // CHECK: #pragma omp taskwait
#pragma offload_wait target(mic) wait(&result)
#pragma offload_transfer target(mic) nocopy(p : length(N) free_if(1))
  assert(result == 6);
}

static void keptUntilItsTasksEnd(void) {
  int kept[2] = {1, 2};
#pragma offload_transfer target(mic) in(kept)
  // CHECK: #pragma omp target map(always, from: kept) nowait depend(inout: card0)
  // CHECK: #pragma omp taskwait
  // CHECK-NEXT: #pragma omp target exit data map(release: kept)
#pragma offload target(mic) out(kept) signal(kept)
  kept[1] += kept[0];
#pragma offload_wait target(mic) wait(kept)
  assert(kept[1] == 3);
}

int main(void) {
  keptUntilItsTasksEnd();
  twoQueues();
  numberedQueues(4);
  changesItInACall();
  changesItByAnotherName();
  leavesItRunning(5);
#pragma acc wait
  reusesItsSource();
  signals(a);
}
