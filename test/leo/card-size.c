// Code that divides its work by the processor count gets a thread for each part.
// RUN: %offloadcc -qopenmp %s -o %t
// RUN: env -u OMP_NUM_THREADS taskset -c 0 %t 2>&1 | FileCheck %s --implicit-check-not=KMP
// CHECK: 8 parts, 8 threads, 8 foreseen
// RUN: %offloadcc -qopenmp -DUNASKED %s -o %t
// RUN: env -u OMP_NUM_THREADS taskset -c 0 %t | grep -x '0 parts, 1 threads, 1 foreseen'
#include <offload.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  int parts = 0, threads = 0,
      foreseen = omp_get_max_threads_target(TARGET_MIC, 0);
#pragma offload target(mic)
  {
    kmp_set_defaults("KMP_AFFINITY=compact");
#ifndef UNASKED
    parts = (sysconf(_SC_NPROCESSORS_ONLN) / 4 - 1) * 4;
#endif
#pragma omp parallel reduction(+ : threads)
    ++threads;
  }
  printf("%d parts, %d threads, %d foreseen\n", parts, threads, foreseen);
}
