// The sanitizer reports a program's races, and none of the runtime's making.
// RUN: %offloadcc -O1 -g -fsanitize=thread %s -o %t
// RUN: env OFFLOADCC_CPU_THREADS=4 setarch -R %t
// RUN: env OFFLOADCC_CPU_THREADS=4 not setarch -R %t race 2>&1 | grep 'ThreadSanitizer: data race'
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

enum { N = 300000 };
static double Arrays[2][N];

static void *work(void *Row) {
  double *A = Row, Sum = 0;
  for (int Round = 0; Round < 3; ++Round) {
#pragma acc parallel loop copy(A[0 : N])
    for (int I = 0; I < N; ++I)
      A[I] += 1;
#pragma acc parallel loop async(1) copy(A[0 : N])
    for (int I = 0; I < N; ++I)
      A[I] += 1;
#pragma acc parallel loop wait(1) num_gangs(8) reduction(+ : Sum)              \
    copyin(A[0 : N])
    for (int I = 0; I < N; ++I)
      Sum += A[I];
#pragma offload target(mic) inout(A : length(N)) inout(Sum) signal(A)
    Sum += A[0];
#pragma offload_wait target(mic) wait(A)
  }
  assert(Sum == 12.0 * (N + 1));
  return 0;
}

int main(int Count, char **Words) {
  pthread_t Other;
  pthread_create(&Other, 0, work, Arrays[1]);
  work(Arrays[0]);
  pthread_join(Other, 0);
  if (Count == 1)
    return 0;
  double *A = Arrays[0];
#pragma acc parallel num_gangs(4) copy(A[0 : 1])
  {
    usleep(100000);
    A[0] += 1;
  }
}
