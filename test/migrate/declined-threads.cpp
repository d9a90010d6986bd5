// Threads that would lose their device, their team or their stack.
// RUN: not %offloadcxx -fopenmp --migrate %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not=error:
// clang-format off
#include <omp.h>
#include <openacc.h>
#include <thread>

static void work(int *A) {
#pragma acc serial copy(A[0:1])
  A[0] = 1;
}

static void workOn(int Device, int *A) {
  acc_set_device_num(Device, acc_device_not_host);
  work(A);
}

void ownThreads(int *A) {
  std::thread(workOn, 1, A).join();
  // CHECK: [[#@LINE+1]]: error: not migrated: a thread may run this, and OpenMP would not give it the device
  std::thread(work, A).join();
}

void teams(int *A) {
#pragma omp parallel
  workOn(omp_get_thread_num(), A);
  // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP forgets the devices that these threads chose
#pragma omp parallel
  work(A);
}

void kinds(bool OnHost) {
  // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP has no kinds of device
  acc_init(OnHost ? acc_device_host : acc_device_not_host);
}

static void clear(int *Row) {
#pragma omp for
  for (int I = 0; I < 4; ++I)
    Row[I] = 0;
}

void orphans(int *A) {
  // CHECK: [[#@LINE+1]]: error: not migrated: this region reaches an OpenMP directive that would act on the region's own threads
#pragma acc parallel loop copy(A[0:16])
  for (int I = 0; I < 4; ++I)
    clear(A + 4 * I);
}

void underHostTeam(int *A) {
#pragma omp parallel sections
  {
    // CHECK: [[#@LINE+1]]: error: not migrated: this region relies on having its own threads
#pragma offload target(mic) inout(A : length(4))
#pragma omp parallel num_threads(4)
    A[omp_get_thread_num()] = 1;
  }
}

double Scratch[1 << 20];

void stack() {
  // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP puts 'Scratch' on a thread's stack, which may not hold its 8 MB
#pragma acc parallel loop private(Scratch)
  for (int I = 0; I < 4; ++I)
    Scratch[0] = I;
}

void hidden(int *A) {
#if defined(_OPENMP)
#pragma omp parallel for
#elif defined(_OPENACC)
  // CHECK: [[#@LINE+1]]: error: not migrated: a test of '_OPENMP' skips this
#pragma acc parallel loop copy(A[0:4])
#endif
  for (int I = 0; I < 4; ++I)
    A[I] = I;
}
