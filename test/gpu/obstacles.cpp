// What a GPU cannot run is traced from its region, and the CPU device runs it.
// RUN: %gpucxx -g -fopenmp %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %simt env -u OFFLOADCC_DEVICE %t | FileCheck %s --check-prefix=OUT
// RUN: %simt not %t 2>&1 | FileCheck %s --check-prefix=ASKED
// ASKED: offload error: OFFLOADCC_DEVICE is 'cuda', but
// RUN: not %gpucxx -Werror=offload-cpu-only %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ERROR
// RUN: not %offloadcxx --devices=cuda %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ERROR
// ERROR: error: the region at {{.*}} [-Woffload-cpu-only]
// RUN: %gpucxx -Wno-offload-cpu-only %s -o %t 2>&1 | count 0
#include <cstdio>
#include <cstdlib>
#include <openacc.h>
#include <xmmintrin.h>

#pragma offload_attribute(push, target(mic))
static void save(int Value) {
  std::fclose(std::fopen("/dev/null", Value ? "w" : "r"));
}
static void report(int Value) { save(Value); }
#pragma offload_attribute(pop)

int main(int Count, char **) {
  float Result = 0;
  // CHECK-DAG: warning: the region at {{.*}}obstacles.cpp:[[@LINE+2]] calls 'report(int)', which calls 'save(int)', which uses 'fopen' at {{.*}}obstacles.cpp:19; a GPU cannot run that [-Woffload-cpu-only]
  // CHECK-DAG: warning: the region at {{.*}} uses 'fclose'
#pragma offload target(mic)
  report(Count);

  // CHECK-DAG: warning: the region at {{.*}}obstacles.cpp:[[@LINE+1]] uses long double
#pragma acc serial copy(Result)
  Result = 1.0L / Count / 3 * 3;

  // CHECK-DAG: warning: the region at {{.*}}obstacles.cpp:[[@LINE+2]] calls '_mm_rcp_ss{{.*}} uses an x86 intrinsic
  // CHECK-DAG: warning: the region at {{.*}}obstacles.cpp:[[@LINE+1]] uses x86 assembly
#pragma offload target(mic)
  {
    Result += _mm_cvtss_f32(_mm_rcp_ss(_mm_set_ss(Result))) > 0.5F;
    asm volatile("nop");
  }

  // CHECK-DAG: warning: the region at {{.*}}obstacles.cpp:[[@LINE+1]] uses a C++ exception
#pragma offload target(mic)
  try {
    throw 2 * Count;
  } catch (int Thrown) {
    Result += Thrown;
  }

  // CHECK-DAG: warning: the region at {{.*}}obstacles.cpp:[[@LINE+1]] uses an OpenMP task
#pragma offload target(mic)
#pragma omp task shared(Result)
  Result += 1;

  // No warning: the GPU's build does not have this call.
#pragma acc serial copy(Result)
  if (!acc_on_device(acc_device_nvidia))
    Result += std::getenv("") != nullptr;

  std::printf("%g\n", Result); // OUT: 5
}
// CHECK: note: every region will run on the CPU device
