// What the CUDA device owes to queues, and to other users of the driver.
// RUN: %gpucc -O2 -fopenmp %s -o %t -ldl
// RUN: %simt STAND_IN_GPUS=2 STAND_IN_MEMORY=400000000 %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not={{.}}
// RUN: %gpucc -DNO_DIRECTIVES %s -o %t -ldl && %simt env -u OFFLOADCC_DEVICE %t
#include <assert.h>
#include <dlfcn.h>
#include <openacc.h>
#include <stdio.h>

#ifdef NO_DIRECTIVES
int main(void) { assert(acc_get_device_type() == acc_device_nvidia); }
#else
static void *driver(const char *Name) {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), Name);
}

static void sharesTheDriver(void) {
  int (*Allocate)(void **, size_t) = driver("cuMemAlloc_v2");
  int (*Pin)(int **, size_t, unsigned) = driver("cuMemHostAlloc");
  void *Theirs;
  acc_set_device_num(acc_get_num_devices(acc_device_nvidia) - 1,
                     acc_device_nvidia);
  assert(Allocate(&Theirs, 8) == 0);
  size_t Before = acc_get_free_memory();
  assert(Allocate(&Theirs, 64 << 20) == 0);
  assert(acc_get_free_memory() <= Before - (60 << 20));

  int *Pinned;
  assert(Pin(&Pinned, sizeof *Pinned, 1) == 0);
  *Pinned = 1;
#pragma acc data copyin(Pinned[0 : 1])
  {
    *Pinned = 2;
#pragma acc update self(Pinned[0 : 1])
  }
  assert(*Pinned == 1);
}

static void readsSmallUploadsAtOnce(void) {
  int Source[1], Other[1], Seen[3];
#pragma acc data create(Source, Other) copyout(Seen)
  {
    for (int I = 0; I < 2; ++I) {
      Source[0] = I + 1;
#pragma acc update device(Source) async
#pragma acc serial async
      Other[0] = Seen[I] = Source[0];
#pragma acc update self(Other) async
    }
    // This one must wait for the download before it.
#pragma acc update device(Other) async
#pragma acc serial async
    Seen[2] = Other[0];
#pragma acc wait
  }
  assert(Seen[0] == 1 && Seen[1] == 2 && Seen[2] == 2);
}

static void sizesTeams(int Count) {
  int Sums[40] = {1};
#pragma offload target(mic)
#pragma omp parallel for num_threads(1)
  for (int I = 1; I < 40; ++I)
    Sums[I] = Sums[I - 1] + I;
  assert(Sums[39] == 781);

  // A wide team's copies of the line would not fit in the heap.
  int Total = 0;
#pragma offload target(mic)
#pragma omp parallel for reduction(+ : Total)
  for (int I = 0; I < 3; ++I) {
    int Line[20000];
    for (int J = 0; J < 8 * Count; ++J)
      Line[J * 3 % 8] = I;
    Total += Line[Count];
  }
  assert(Total == 3);
}

int main(int Count, char **Words) {
  sharesTheDriver();
  readsSmallUploadsAtOnce();
  sizesTeams(Count);
#pragma acc serial async
  printf("queued\n"); // CHECK: queued
  while (!acc_async_test(acc_async_noval))
    ;
  printf("host\n"); // CHECK-NEXT: host

  // What cudaDeviceReset does.
  int (*Reset)(int) = driver("cuDevicePrimaryCtxReset_v2");
  assert(Reset(acc_get_device_num(acc_device_nvidia)) == 0);
}
#endif
