// With an argument, each function uses something that only the other side has.
// DEFINE: %{try} = %t && not --crash %t wrong 2>&1 | FileCheck %s --implicit-check-not=check:
// RUN: %offloadcxx --check -O2 -w %s -o %t && %{try}
// RUN: %offloadcxx --check -O0 -w %s -o %t && %{try}
#include <cassert>
#include <openacc.h>

static bool Right;

static void deviceAddress() {
  int *Work = static_cast<int *>(acc_malloc(sizeof(int))), First;
#pragma acc serial deviceptr(Work)
  *Work = 7;
  if (Right)
    acc_memcpy_from_device(&First, Work, sizeof First);
  else
    // CHECK: :[[@LINE+1]]: offload check: the host reads through 'Work', which points to the device's memory
    First = *Work;
  assert(First == 7);
  acc_free(Work);
}

struct Shape {
  virtual int sides() const { return 0; }
};
struct Square : Shape {
  int Sides = 4;
  int sides() const override { return Sides; }
};

[[gnu::noinline]] static int count(const Shape *Any) {
  // CHECK: :[[@LINE+1]]: offload check: the device makes a virtual call on 'Any', which was constructed on the host
  return Any->sides();
}

static void virtualCall() {
  Square OnHost;
  int Sides = 0;
  acc_copyin(&OnHost, sizeof OnHost);
  auto *Copy = static_cast<Shape *>(acc_deviceptr(&OnHost));
  bool UsesOwn = Right;
#pragma acc serial deviceptr(Copy) copy(Sides)
  {
    Square Own;
    Sides = count(UsesOwn ? &Own : Copy);
  }
  acc_delete(&OnHost, sizeof OnHost);
  assert(Sides == count(&OnHost));
}

class Signal {
  int Steps = 0, Result = 0;

public:
  void run() {
#pragma acc data copyin(this[0 : 1])
    {
      Steps = 4;
#pragma acc update device(Steps) if (Right)
#pragma acc serial
      // CHECK: :[[@LINE+2]]: offload check: the device reads 'Steps', which the host has changed since
      // CHECK-NEXT: note: its object was mapped here
      Result = Steps;
    }
  }
};

// clang-format off
#pragma offload_attribute(push, target(mic))
static int Gain = 1, Seed = 1, *Counts;
#ifdef __MIC__
int Side = 1;
#else
int Side = 0;
#endif
// CHECK: :[[@LINE+2]]: offload check: the device reads 'Gain', which the host has changed since
// CHECK-NEXT: note: {{.*}} add 'in(Gain)' to the region
static int amplify(int X) { return Gain * X; }
// Each side has its own seed and its own Side on purpose.
static int draw() { return Seed = Seed * 3 + Side; }
#pragma offload_attribute(pop)

static void markedGlobals() {
  int Result = 0, Cells[4] = {};
  Gain = 4;
  draw();
  if (Right) {
#pragma offload_transfer target(mic) in(Gain)
  }
#pragma offload target(mic)
  Result = amplify(draw());
  assert(draw() == 9 && Result == (Right ? 16 : 4));

  Counts = Cells;
  if (Right) {
#pragma offload_transfer target(mic) in(Counts : length(4) free_if(0))
  }
#pragma offload target(mic) nocopy(Counts)
  // CHECK: :[[@LINE+2]]: offload check: the device writes through 'Counts', which is null there
  // CHECK-NEXT: note: {{.*}} 'in(Counts : length(count))'
  Counts[1] = 7;
}
// clang-format on

int main(int Count, char **) {
  Right = Count == 1;
  deviceAddress();
  virtualCall();
  Signal().run();
  markedGlobals();
}
