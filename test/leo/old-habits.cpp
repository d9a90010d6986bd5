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

int main() {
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
