// A short OpenMP loop that is a whole region runs without a team, but only if
// it cannot tell.
// RUN: %offloadcc -O2 -fopenmp %s -o %t && env OFFLOADCC_CPU_PROCS=4 %t
// RUN: env OFFLOADCC_CPU_PROCS=4 KMP_CONSISTENCY_CHECK=all %t
#include <assert.h>
#include <omp.h>

enum { N = 8 };

static int total(int n) {
  int sum = 0;
#pragma offload target(mic)
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum;
}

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

  // A clause must not be left over for the host's next team.
  omp_set_num_threads(2);
#pragma offload target(mic)
#pragma omp parallel for num_threads(5)
  for (int i = 0; i < N; i++)
    squares[i] = -i;
  int members = 0;
#pragma omp parallel reduction(+ : members)
  {
    assert(total(N + omp_get_thread_num()) == 28 + N * omp_get_thread_num());
    members++;
  }
  assert(members == 2 && squares[N - 1] == 1 - N && total(N) == 28);
}
