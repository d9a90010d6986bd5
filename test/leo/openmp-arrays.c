// OpenMP's clauses can list a region's arrays.
// RUN: %offloadcc -fopenmp -O2 %s -o %t && %t
// RUN: %offloadcxx -fopenmp -x c++ %s -o %t && %t
#include <assert.h>

int main(void) {
  int scratch[3], totals[2] = {5, 0}, counts[4] = {0}, seeds[1] = {2};
#pragma offload target(mic)
#pragma omp parallel for private(scratch) firstprivate(seeds)                  \
    reduction(+ : totals, counts[1 : 2])
  for (int i = 0; i < 8; ++i) {
    scratch[2] = i * seeds[0];
    totals[0] += scratch[2];
    totals[1] += sizeof scratch;
    counts[1 + i % 2]++;
  }
  assert(totals[0] == 61 && totals[1] == 96 && counts[2] == 4);
}
