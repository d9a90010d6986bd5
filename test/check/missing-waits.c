// With an argument, each function leaves out a wait that it needs.
// DEFINE: %{try} = %t && not %t wrong 2>&1 | FileCheck %s --implicit-check-not=check:
// RUN: clang -shared -fPIC %S/Inputs/library.c -o %t.so
// RUN: %offloadcc --check -fopenmp -O2 %s %t.so -o %t && %{try}
// RUN: %offloadcc --check -fopenmp -O0 %s %t.so -o %t && %{try}
#include <assert.h>
#include <offload.h>
#include <openacc.h>

void fill(double *a, int n, double x);

enum { N = 10000 };
static double a[N], b[N], value;
static int right;

static void set(double *p, int first, int step, int queue) {
  double x = ++value;
#pragma acc parallel loop present(p[0 : N]) async(queue)
  for (int i = first; i < N; i += step)
    p[i] = x;
}

static void queue_against_queue(void) {
  set(a, 0, 1, 1);
  // The order passes through queue 3.
#pragma acc wait(1) async(3)
#pragma acc wait(3) async(2) if (right)
  // CHECK: :[[@LINE+3]]: offload check: this region reads 'a', which queue 1 may still be writing
  // CHECK-NEXT: :18: note: that region started here
  // CHECK-NEXT: :[[@LINE+1]]: note: wait for it first, with 'wait(1)'
#pragma acc parallel loop present(a, b) async(2)
  for (int i = 0; i < N; i++)
    b[i] = a[i];
#pragma acc wait
}

static void write_after_read(void) {
#pragma acc parallel loop present(a, b) async(1)
  for (int i = 0; i < N; i++)
    b[i] = a[i];
  while (right && !acc_async_test_all())
    ;
  // CHECK: :[[@LINE+1]]: offload check: this region writes 'a', which queue 1 may still be reading
#pragma acc serial present(a)
  a[N / 2] = -1;
#pragma acc wait
}

static void transfers(void) {
  set(a, 0, 1, 4);
  acc_wait(right ? 4 : 1);
  // CHECK: :[[@LINE+1]]: offload check: this transfer reads 'a', which queue 4 may still be writing
  acc_update_self(a, sizeof a);
#pragma acc wait
#pragma acc update device(a) async(1)
#pragma acc wait(1) if (right)
  // CHECK: :[[@LINE+1]]: offload check: the host writes 'a', which queue 1 may still be reading
  a[7] = 0;
#pragma acc wait
}

static void library(void) {
  set(a, 0, 1, 1);
#pragma acc wait(1) if (right)
#pragma acc host_data use_device(a)
  // CHECK: :[[@LINE+1]]: offload check: a library is given the device address of 'a', which queue 1 may still be writing
  fill(a, N, 0);
#pragma acc wait
}

// None of this needs a wait.
static void independent(void) {
  set(a, 0, 2, 1);
  set(a, 1, 2, 2);
#pragma acc wait
  int total = 0, flag = 0;
#pragma acc data copy(total, flag)
  {
    for (int queue = 1; queue <= 3; queue++) {
#pragma acc parallel loop present(a, total) async(queue)
      for (int i = 0; i < N; i++) {
#pragma acc atomic
        total += a[i] > 0;
      }
#pragma acc serial present(flag) async(queue)
      flag = 1;
    }
#pragma acc wait
  }
  assert(total == 3 * N && flag);

  acc_get_cuda_stream(9);
  set(a, 0, 1, 9);
#pragma acc host_data use_device(a)
  fill(a, N, 0);
#pragma acc wait
}

// clang-format off
#define KEPT length(N) alloc_if(0) free_if(0)
static void signals_and_streams(double *p) {
  int i, ready;
  _Offload_stream one = _Offload_stream_create(0, 2), two = _Offload_stream_create(0, 2);
#pragma offload_transfer target(mic:0) in(p : length(N) free_if(0))
#pragma offload target(mic:0) nocopy(p : KEPT) signal(&ready)
#pragma omp parallel for num_threads(2)
  for (i = 0; i < N; i++)
    p[i] = i;
  while (right && !_Offload_signaled(0, &ready))
    ;
  // CHECK: :[[@LINE+2]]: offload check: this transfer reads 'p', which a directive with a signal may still be writing
  // CHECK: :[[@LINE+1]]: note: wait for its signal first, with 'wait(tag)'
#pragma offload_transfer target(mic:0) out(p : KEPT)
#pragma offload_wait target(mic:0) wait(&ready)

  // Both return i, which is no fault.
#pragma offload target(mic:0) nocopy(p : KEPT) stream(one)
  for (i = 0; i < N / 2; i++)
    p[i] = -1;
  int first = right ? N / 2 : N / 2 - 1;
  // CHECK: :[[@LINE+1]]: offload check: this region writes 'p', which a stream may still be writing
#pragma offload target(mic:0) nocopy(p : KEPT) stream(two)
  for (i = first; i < N; i++)
    p[i] = -2;
#pragma offload_wait target(mic:0) stream(0)
#pragma offload_transfer target(mic:0) nocopy(p : length(N) alloc_if(0))
}
// clang-format on

int main(int argc, char **argv) {
  static double c[N];
  right = argc == 1;
#pragma acc data copyin(a, b)
  {
    queue_against_queue();
    write_after_read();
    transfers();
    library();
    independent();
  }
  signals_and_streams(c);
  // CHECK: offload check: 7 faults
}
