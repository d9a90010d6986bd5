// Portable code marks one statement as atomic for both OpenMP and OpenACC.
// RUN: %offloadcc -O2 -fopenmp %s -o %t && %t
#include <assert.h>

enum { Rounds = 200000 };

static void count(int *total) {
#ifdef _OPENMP
#pragma omp atomic update
#endif
#ifdef _OPENACC
#pragma acc atomic update
#endif
  *total += 1;
}

// The OpenMP directive is all that this one has.
static void countOnHost(int *total) {
#pragma omp atomic
#if 0
#pragma acc atomic
#endif
  *total += 1;
}

int main(void) {
  int totals[3] = {0};
#pragma acc parallel loop copy(totals)
  for (int i = 0; i < Rounds; ++i) {
    count(&totals[0]);
#pragma acc atomic
#pragma omp atomic
    ++totals[1];
  }
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < Rounds; ++i) {
    count(&totals[0]);
    countOnHost(&totals[2]);
  }
  assert(totals[0] == 2 * Rounds && totals[1] == Rounds && totals[2] == Rounds);
}
