// Right code that comes close to what the checker reports.
// RUN: %offloadcxx --check -O2 -pthread %s -o %t && %t
// RUN: %offloadcxx --check -O0 -pthread %s -o %t && %t
// RUN: env OFFLOADCC_DEVICE=host %t
// RUN: env OFFLOADCC_CPU_DEVICES=2 %t
#include <cassert>
#include <cstdlib>
#include <openacc.h>
#include <thread>

constexpr int N = 64;

struct Padded {
  char tag;
  double value;
  unsigned low : 3, high : 5;
};

static void writesPartOfAStruct() {
  Padded cells[N], copies[N];
#pragma acc parallel loop create(cells) copyout(copies)
  for (int i = 0; i < N; i++) {
    cells[i].value = i;
    cells[i].low = 1;
    copies[i] = cells[i];
  }
  Padded last = copies[N - 1];
  assert(last.value == N - 1 && last.low == 1);
}

static void readsWhatTheLoopJustWrote() {
  int a[N];
#pragma acc serial copyout(a)
  {
    a[0] = 0;
    for (int i = 1; i < N; i++)
      a[i] = a[i - 1] + 1;
  }
  assert(a[N - 1] == N - 1);
}

static void writesTheSameValues() {
  int a[N] = {}, b[N];
#pragma acc data copyin(a)
  {
    for (int &each : a)
      each = 0;
#pragma acc parallel loop copyout(b)
    for (int i = 0; i < N; i++)
      a[i] = b[i] = a[i];
  }
  assert(a[1] == 0 && b[1] == 0);
}

static void reusesMemoryOfDroppedResults() {
  for (int trip = 0; trip < 3; trip++) {
    int *a = static_cast<int *>(calloc(N, sizeof(int))), b[N] = {};
    assert(a[5] == 0 && b[5] == 0);
#pragma acc parallel loop copyin(a[0 : N], b)
    for (int i = 0; i < N; i++)
      a[i] = b[i] = 1;
    free(a);
  }
}

static void waitsInOtherWays() {
  int a[N] = {};
#pragma acc parallel loop copy(a) async(1)
  for (int &each : a)
    each += 1;
  while (!acc_async_test(1)) {
  }
  assert(a[5] == 1);
#pragma acc parallel loop copy(a) async(1)
  for (int &each : a)
    each += 1;
#pragma acc wait(1) async(2)
#pragma acc wait(2)
  assert(a[5] == 2);
}

static void usesDeviceMemory() {
  int *there = static_cast<int *>(acc_malloc(N * sizeof(int))), a[N], zeros[N];
#pragma acc parallel loop deviceptr(there) copyout(zero : zeros)
  for (int i = 0; i < N; i++)
    there[i] = i + zeros[i] * 0;
  acc_memcpy_from_device(a, there, sizeof a);
  acc_free(there);
  assert(a[5] == 5);
}

static void keepsPointersOfItsOwn() {
  int *scratch = nullptr, sum = 0;
#pragma offload target(mic : 0) nocopy(scratch)
  scratch = static_cast<int *>(calloc(N, sizeof(int)));
#pragma offload target(mic : 0) nocopy(scratch)
  {
    sum = scratch[5] + 1;
    free(scratch);
  }
  assert(sum == 1);
}

static void seesFreedMemoryAsFree() {
  size_t before = acc_get_free_memory();
  void *block = acc_malloc(N);
  assert(acc_get_device_type() == acc_device_host ||
         acc_get_free_memory() < before);
  acc_free(block);
  assert(acc_get_free_memory() == before);
}

static void runAll() {
  writesPartOfAStruct();
  readsWhatTheLoopJustWrote();
  writesTheSameValues();
  reusesMemoryOfDroppedResults();
  usesDeviceMemory();
  keepsPointersOfItsOwn();
}

int main() {
  seesFreedMemoryAsFree();
  waitsInOtherWays();
  std::thread other([] {
    acc_set_device_num(acc_get_num_devices(acc_device_default) - 1,
                       acc_device_default);
    for (int trip = 0; trip < 20; trip++)
      runAll();
  });
  for (int trip = 0; trip < 20; trip++)
    runAll();
  other.join();
}
