// OpenMP and the environment on the device.
// RUN: %offloadcc -w -qopenmp %s -o %t
// RUN: env OMP_NUM_THREADS=2 COLOUR=red %t | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: env OMP_NUM_THREADS=2 COLOUR=red MIC_ENV_PREFIX=PHI PHI_OMP_NUM_THREADS=5 \
// RUN:   PHI_COLOUR=green PHI_0_COLOUR=blue OFFLOADCC_CPU_PROCS=240 \
// RUN:   MIC_STACKSIZE=64M %t deep | FileCheck %s --check-prefixes=CHECK,SET
// RUN: env OFFLOAD_REPORT=2 %t | FileCheck %s --check-prefix=REPORT
#include <offload.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int mine;
#pragma omp threadprivate(mine)

int main(int argc, char **argv) {
  int threads = 0;
#pragma offload target(mic) out(threads)
  {
    threads = omp_get_max_threads();
    printf("%d threads, %s, %d cores\n", threads, getenv("COLOUR"),
           omp_get_num_procs() / 4 - 1);
  }
  // PLAIN: 2 threads, red, {{[0-9]+}} cores
  // SET: 5 threads, blue, 59 cores
  // REPORT: [Offload] [MIC 0] [Line] {{ *}}18
  // REPORT: [Tag 0] [MIC->CPU Data] {{ *}}4 (bytes)

#pragma offload target(mic)
  omp_set_num_threads(240);
  threads = 0;
#pragma offload target(mic)
#pragma omp parallel reduction(+ : threads)
  ++threads;
  printf("device %d host %d\n", threads, omp_get_max_threads());
  // CHECK: device 240 host 2

  omp_set_num_threads_target(TARGET_MIC, 0, 3);
  int teams[2];
#pragma omp parallel num_threads(2) default(none) shared(teams)
  {
    int team = 0;
    mine = omp_get_thread_num() + 1;
#pragma offload target(mic) in(mine)
    {
      int scale = mine * (1 + omp_get_level());
#pragma omp parallel reduction(+ : team)
      team += scale;
    }
    teams[omp_get_thread_num()] = team;
  }
  printf("teams %d %d\n", teams[0], teams[1]); // CHECK: teams 3 6

  if (argc > 1)
#pragma offload target(mic)
  {
    char large[40 << 20];
    memset(large, 'a', sizeof large);
    printf("deep %.2s\n", large); // SET: deep aa
  }
}
