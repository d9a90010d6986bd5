// A short OpenMP loop that is a whole region runs without a team, but only if
// it cannot tell.
// RUN: %offloadcc -O2 -fopenmp %s -o %t && env OFFLOADCC_CPU_PROCS=4 %t
#include <assert.h>
#include <omp.h>

enum { N = 8 };

int main(void) {
  int squares[N], threads[N], sum = 0, last = 0,
                              host = omp_get_max_active_levels();
#pragma offload target(mic)
#pragma omp parallel for reduction(+ : sum) lastprivate(last)
  for (int i = 0; i < N; i++)
    sum += last = squares[i] = i * i;
  assert(sum == 140 && last == 49 && squares[3] == 9);
  assert(omp_get_max_active_levels() == host);

#pragma offload target(mic)
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    threads[i] = omp_get_thread_num();
  assert(threads[0] == 0 && threads[N - 1] == 3);
}
