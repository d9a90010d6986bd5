// Undefined behaviour that was harmless under icc is harmless under its names.
// RUN: %{lib}/offloadcc/bin/icpc -w -O3 %s -o %t && %t
#include <cassert>

#pragma offload_attribute(push, target(mic))
static int *kept;
__attribute__((noinline)) static void keep(int *values) { kept = values; }
__attribute__((noinline)) static int first(int *values) { return values[0]; }

static int outlivesItsBlock() {
  {
    int early[16] = {1};
    keep(early);
  }
  int late[16] = {20};
  int other = first(late);
  asm volatile("" : : "r"(late) : "memory");
  return other + kept[0];
}

__attribute__((noinline)) static int returnsNothing(int *count) { ++*count; }
#pragma offload_attribute(pop)

struct Wide {
  __attribute__((aligned(256))) double lanes[8];
};

int main() {
  for (int i = 0; i < 4; ++i) {
    volatile unsigned long place = (unsigned long)new Wide;
    assert(place % 256 == 0);
  }
  int result = outlivesItsBlock();
  returnsNothing(&result);
  assert(result == 22);
#pragma offload target(mic)
  {
    result += outlivesItsBlock();
    returnsNothing(&result);
  }
  assert(result == 44);
}
