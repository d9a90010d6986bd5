// LEO's status, the number of a card, and what differs between the two sides.
// NO-GCC: GCC 12 lacks `begin declare variant`.
// REQUIRES: omp-offload
// RUN: env OFFLOADCC_CPU_DEVICES=4 %{same} %s | FileCheck %s --match-full-lines
// RUN: env OMP_TARGET_OFFLOAD=disabled %t/new none
// clang-format off
#include <assert.h>
#include <offload.h>
#include <stdio.h>

// CHECK: extern int side;
#ifdef __MIC__
int side = 1;
#else
int side = 0;
#endif
TARGET_ATTRIBUTE static int sideOf(void) { return side; }

// CHECK: #ifdef __MIC__
static int neverOffloaded(void) {
#ifdef __MIC__
  __asm__("nop");
#endif
  return __INTEL_OFFLOAD;
}

int main(int count, char **words) {
  int cells[6] = {1, 2, 3, 4, 5, 6}, *p = cells, ran = 0;
  // CHECK: device_status result = DEVICE_STATUS_INITIALIZER;
  _Offload_status result = OFFLOAD_STATUS_INITIALIZER;
#pragma offload target(mic : 6) status(result) inout(p[2] : length(3))
  ran = p[4]++;
  if (count > 1)
    return ran || result.result != OFFLOAD_UNAVAILABLE;
  assert(ran == 5 && cells[4] == 6 && result.result == OFFLOAD_SUCCESS);
  printf("%d %zu %zu\n", result.device_number, result.data_sent,
         result.data_received);

  for (int card = 0; card < 5; ++card) {
#pragma offload target(mic : card)
    ran = 10 * sideOf() + _Offload_get_device_number();
    assert(ran == 10 + card % 4);
  }
  assert(_Offload_get_device_number() == -1 && !sideOf() && neverOffloaded());
}
