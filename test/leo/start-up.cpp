// When devices start, and what Intel's tracing variables show.
// RUN: %offloadcxx %s -o %t -qopt-report-phase=offload 2>&1 | FileCheck %s --check-prefix=REPORT
// REPORT: Generating inout(value)
// REPORT-NEXT: Generating implicit in(scale)
//
// DEFINE: %{run} = env OFFLOADCC_CPU_DEVICES=2
// RUN: %{run} %t | grep '^main card region 6$'
// RUN: %{run} OFFLOAD_INIT=on_offload %t | grep '^main card region 6$'
// RUN: %{run} OFFLOAD_INIT=on_offload_all %t | grep '^main card card region 6$'
// RUN: %{run} OFFLOAD_INIT=on_start %t | grep '^card card main region 6$'
// RUN: %{run} OFFLOAD_INIT=on_start OFFLOAD_DEVICES=1 %t | grep '^card main region 6$'
//
// These tuned the card, and change nothing.
// RUN: env MIC_PROXY_IO=0 MIC_USE_2MB_BUFFERS=1 MIC_LD_LIBRARY_PATH=/none \
// RUN:   H_TRACE=0 H_TIME=off %t 2>&1 | FileCheck %s --check-prefix=SAME --implicit-check-not={{.}}
// SAME: main card region 6
//
// RUN: env H_TRACE=1 %t 2>&1 | FileCheck %s --check-prefix=TRACE --implicit-check-not=alloc
// TRACE: upload CPU data {{.*}} variable=value bytes=4
// TRACE: launch CPU kernel
// TRACE: download CPU data {{.*}} variable=value bytes=4
// RUN: env H_TRACE=2 %t 2>&1 | grep 'alloc CPU data'
// RUN: env H_TIME=1 %t 2>&1 | grep 'kernel launched 1 time'
#include <cstdio>

#pragma offload_attribute(push, target(mic))
struct Greeter {
  Greeter() {
#ifdef __MIC__
    std::printf("card ");
#endif
  }
  int factor = 1;
} greeter;
int multiply(int a, int b) { return a * b * greeter.factor; }
#pragma offload_attribute(pop)

int main() {
  std::printf("main ");
  int value = 2, scale = 3;
#pragma offload target(mic : 0) inout(value)
  {
    std::printf("region ");
    value = multiply(value, scale);
  }
  std::printf("%d\n", value);
}
