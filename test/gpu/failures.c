// A failure on the GPU or in its driver names the directive.
// RUN: %gpucc -O2 %s -o %t

// RUN: %simt STAND_IN_FAIL=cuModuleLoadDataEx:1:218 not %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=JIT
// JIT: failures.c:{{[0-9]+}}: offload error: cannot load the program's code on cuda device 0: CUDA_ERROR_INVALID_PTX
// JIT: the stand-in's JIT log

// RUN: %simt STAND_IN_FAIL=cuLaunchKernel:1:1 not %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LAUNCH
// RUN: %simt STAND_IN_FAIL=cuMemcpyHtoDAsync:1:999 not %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COPY
// RUN: %simt STAND_IN_MEMORY=100000 not %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MEMORY
// RUN: %simt not %t past 2>&1 | FileCheck %s --check-prefix=PAST
// RUN: %simt not %t unmapped 2>&1 | FileCheck %s --check-prefix=UNMAPPED
// RUN: %simt not %t assert 2>&1 | FileCheck %s --check-prefix=ASSERT

// No failure of any call is passed over.
// RUN: for Call in cuDeviceGet cuDeviceTotalMem cuDeviceGetAttribute \
// RUN:     cuDevicePrimaryCtxRetain cuCtxSetCurrent cuModuleGetFunction \
// RUN:     cuFuncGetAttribute cuMemAlloc cuMemcpyDtoHAsync cuMemsetD8Async \
// RUN:     cuStreamCreate cuStreamSynchronize; do \
// RUN:   %simt STAND_IN_FAIL=$Call:1:999 not %t 2>&1 \
// RUN:     | FileCheck %s --check-prefix=ANY || exit 1; \
// RUN: done
// ANY: failures.c:{{[0-9]+}}: offload error: cannot {{.*}} on cuda device 0: CUDA error 999
#include <assert.h>
#include <stdlib.h>

static int Values[100000];

int main(int Count, char **Words) {
  int Mode = Count > 1 ? Words[1][0] : 0;
  int *Elsewhere = calloc(4, sizeof(int)), *Start = Values;
  // LAUNCH: failures.c:[[@LINE+6]]: offload error: cannot launch the region on cuda device 0: CUDA_ERROR_INVALID_VALUE
  // COPY: failures.c:[[@LINE+5]]: offload error: cannot copy data on cuda device 0
  // MEMORY: failures.c:[[@LINE+4]]: offload error: out of memory on cuda device 0: 'Start
  // PAST: failures.c:[[@LINE+3]]: offload error: a region failed on cuda device 0: CUDA_ERROR_ILLEGAL_ADDRESS
  // ASSERT: failures.c:[[@LINE+4]]: {{.*}}Assertion `Mode != 'a'` failed
  // ASSERT: failures.c:[[@LINE+1]]: offload error: a region failed on cuda device 0: CUDA_ERROR_ASSERT
#pragma acc serial copy(Start[0 : 100000])
  {
    assert(Mode != 'a');
    Start[Start[1] + (Mode == 'p' ? -1000 : 0)] = 1;
  }
  if (Mode == 'u') {
    // UNMAPPED: failures.c:[[@LINE+1]]: offload error: the region follows 'Elsewhere'
#pragma acc serial
    Elsewhere[Elsewhere[0]] = 1;
  }
}
