// Intel's environment variables, and its flags that change what is built.
// RUN: %offloadcc -w -openmp -offload-attribute-target=mic -c -DLIBRARY %s -o %t.o
// RUN: rm -f %t.a && %{lib}/offloadcc/bin/xiar -qoffload-build rcs %t.a %t.o
// RUN: %offloadcc -w -openmp %s %t.a -o %t
//
// RUN: env OFFLOADCC_CPU_DEVICES=2 OFFLOAD_INIT=on_start OMP_NUM_THREADS=2 \
// RUN:   MIC_OMP_NUM_THREADS=7 A=host MIC_A=card %t | FileCheck %s --check-prefix=INHERIT
// INHERIT: 0: host (null) 2 threads, visit 1
// INHERIT: 1: host (null) 2 threads, visit 1
//
// RUN: env OFFLOADCC_CPU_DEVICES=2 MIC_ENV_PREFIX=MIC MIC_OMP_NUM_THREADS=7 B=host \
// RUN:   MIC_A=card 'MIC_1_ENV=A=one|B=two' MIC_KMP_AFFINITY=balanced \
// RUN:   MIC_USE_2MB_BUFFERS=64K MIC_LD_LIBRARY_PATH=/none %t | FileCheck %s --check-prefix=PREFIX
// PREFIX: 0: card (null) 7 threads
// PREFIX: 1: one two 7 threads
//
// RUN: env OFFLOAD_REPORT=1 %t | FileCheck %s --check-prefix=TIMES --implicit-check-not=Data
// TIMES: [Tag 0] [CPU Time]
// TIMES: [Tag 1] [MIC Time]
// RUN: env OFFLOAD_REPORT=3 %t | FileCheck %s --check-prefix=ALL
// ALL: [State]
// ALL: [Var]
// ALL: [CPU->MIC Data]
// RUN: env OFFLOAD_REPORT=3 %t quiet | not grep Offload
//
// RUN: env MIC_STACKSIZE=small not %t 2>&1 | grep MIC_STACKSIZE
#ifdef LIBRARY
static int visits;
int visit(void) { return ++visits; }
#else
#include <offload.h>
#include <stdio.h>
#include <stdlib.h>

int visit(void);

int main(int argc, char **argv) {
  if (argc > 1)
    _Offload_report(0);
  visit();
  for (int n = 0; n < 2; ++n)
#pragma offload target(mic : n)
    printf("%d: %s %s %d threads, visit %d\n", n, getenv("A"), getenv("B"),
           omp_get_max_threads(), visit());
}
#endif
