/* Prints, in place of a time, the peak memory after OFFLOADS offloads. */
#include "bench.h"
#include <sys/resource.h>

static void step(double *a, int n, long tag) {
#pragma acc parallel loop copy(a[0 : n]) async(tag % 3)
  for (int i = 0; i < n; i++)
    a[i] = 1 - a[i];
#pragma acc wait
#pragma offload target(mic : 0) inout(a : length(n)) signal(tag)
  for (int i = 0; i < n; i++)
    a[i] = 1 - a[i];
#pragma offload_wait target(mic : 0) wait(tag)
}

int main(void) {
  double *a = numbers(1000, 1);
  for (long i = 0; i < OFFLOADS / 2; i++)
    step(a, 1 + i % 1000, i + 1);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  best = usage.ru_maxrss;
  return report(checksum(a, 1000));
}
