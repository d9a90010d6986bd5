// Where a region runs, and what the environment changes.
// RUN: %offloadcc -w %s -o %t
// RUN: env OFFLOADCC_CPU_DEVICES=3 %t | FileCheck %s --check-prefix=THREE
// RUN: env OFFLOADCC_CPU_DEVICES=3 OFFLOAD_DEVICES=2,1 %t \
// RUN:   | FileCheck %s --check-prefix=TWO
// RUN: env OFFLOAD_DEVICES=none not %t 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %offloadcc -w -qoffload=optional %s -o %t
// RUN: env OFFLOAD_DEVICES=none %t | FileCheck %s --check-prefix=HOST
// RUN: %offloadcc -w -no-offload %s -o %t && %t | FileCheck %s --check-prefix=OFF
#include <offload.h>
#include <stdio.h>

TARGET_ATTRIBUTE int visits;
TARGET_ATTRIBUTE static int isDeviceBuild(void) {
#if defined(__MIC__) && defined(__KNC__) && defined(__TARGET_ARCH_MIC)
  return __INTEL_OFFLOAD;
#else
  return 0;
#endif
}

int main(void) {
  setbuf(stdout, NULL);
  int where = 9, built = 9, copied = 0;
#pragma offload target(mic) if (0) in(copied)
  copied = _Offload_get_device_number();
#pragma offload target(mic : -1) optional
  where = _Offload_get_device_number(), built = isDeviceBuild();
  printf("if %d optional %d built %d\n", copied, where, built);
  // THREE: if -1 optional 0 built 1
  // NONE: if -1 optional -1 built 0
  // OFF: if -1 optional -1 built 0

  _Offload_status result = OFFLOAD_STATUS_INITIALIZER;
  int ran = 0;
#pragma offload target(mic : 1) mandatory status(result)
  ran = 1;
  printf("ran %d result %d on %d sent %zu\n", ran, result.result,
         result.device_number, result.data_sent);
  // THREE: ran 1 result 0 on 1 sent 4
  // NONE: ran 0 result 2 on -1 sent 0
  // OFF: ran 1 result 1

  for (int n = 0; n < 5; ++n)
#pragma offload target(mic : n) nocopy(visits)
    printf("[%d %d %d]", _Offload_get_device_number(),
           _Offload_get_physical_device_number(), ++visits);
  printf(" host %d\n", visits);
  // THREE: [0 0 1][1 1 1][2 2 1][0 0 2][1 1 2] host 0
  // TWO: [0 1 1][1 2 1][0 1 2][1 2 2][0 1 3] host 0
  // NONE: cannot offload to MIC - device is not available
  // HOST: [-1 -1 5] host 5
}
