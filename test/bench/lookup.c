/* Looks up, in random order, USED of MAPPINGS live mappings. */
#include "bench.h"
#include <openacc.h>

int main(void) {
  enum { LOOKUPS = 1 << 18, LENGTH = 8 };
  double *rows = numbers(MAPPINGS * LENGTH, 1), found = 0;
  for (int i = 0; i < MAPPINGS; i++)
    acc_create(rows + i * LENGTH, LENGTH * sizeof *rows);
  unsigned seed = 1;
  TIME(10, LOOKUPS) {
    seed = seed * 1664525 + 1013904223;
    found +=
        acc_is_present(rows + (seed >> 8) % USED * (MAPPINGS / USED) * LENGTH,
                       LENGTH * sizeof *rows);
  }
  return report(found);
}
