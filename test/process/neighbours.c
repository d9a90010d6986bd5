// A section inferred from guarded accesses runs into another thread's data.
// RUN: %offloadcc -O2 -pthread %s -o %t && %t
#include <assert.h>
#include <openacc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { N = 1024, Rounds = 300 };
static atomic_int Done, Overshot;

static void *overshoot(void *block) {
  int *own = block, rounds = 0;
  char wanted[3 * N] = {[0] = 1, [N - 1] = 1};
  for (; !Done; Overshot = ++rounds) {
#pragma acc parallel loop
    for (int i = 0; i < 3 * N; i++)
      if (wanted[i])
        own[i] += 1;
#pragma acc kernels
    {
      for (int i = 0; i < 3 * N; i++)
        if (wanted[i])
          own[i] += 1;
      for (int i = 0; i < 3 * N; i++)
        if (wanted[i])
          own[i] += 1;
    }
  }
  assert(own[0] == 3 * rounds && own[N - 1] == 3 * rounds && own[1] == 0);
  return 0;
}

int main(void) {
  int *block = calloc(3 * N, sizeof *block), *next = block + N;
  pthread_t other;
  pthread_create(&other, 0, overshoot, block);
  for (int round = 1; round <= Rounds || Overshot < Rounds; round++) {
    assert(!acc_is_present(next, N * sizeof *next));
    next[0] = round;
    acc_copyin(next, N * sizeof *next);
#pragma acc parallel loop present(next[0 : N])
    for (int i = 1; i < N; i++)
      next[i] = next[0];
    acc_copyout(next, N * sizeof *next);
    assert(next[N - 1] == round);

#pragma acc data copy(next[0 : N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      next[i] *= 2;
    assert(next[N - 1] == 2 * round);
  }
  Done = 1;
  pthread_join(other, 0);
}
