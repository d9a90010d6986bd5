// A synchronous region waits for the GPU once, and a large asynchronous copy
// keeps its place in its queue though it passes through several buffers.
// RUN: %gpucc -O2 -fopenmp %s -o %t && rm -f %t.log
// RUN: %simt STAND_IN_LOG=%t.log %t
// RUN: grep -E '^(launch|wait)' %t.log | FileCheck %s
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

enum { N = 100, Long = 5 << 20 };
static int Values[N];

static void *addOne(void *Unused) {
#pragma acc parallel loop copy(Values)
  for (int I = 0; I < N; ++I)
    ++Values[I];
  return Unused;
}

static void doubleInLeo(int *Out, int *In) {
#pragma offload target(mic) in(In : length(N))out(Out : length(N))
#pragma omp parallel for
  for (int I = 0; I < N; ++I)
    Out[I] = 2 * In[I];
}

static void passesThroughBuffers(void) {
  int *From = malloc(Long * sizeof *From), *To = malloc(Long * sizeof *To);
  for (int I = 0; I < Long; ++I)
    From[I] = I;
#pragma acc enter data copyin(From[0 : Long]) create(To[0 : Long])
  for (int I = 0; I < Long; ++I)
    From[I] = -1;
#pragma acc update self(From[0 : Long]) async
#pragma acc serial async present(From[0 : Long])
  From[0] = From[Long - 1] = -2;
#pragma acc update device(From[0 : Long]) async
#pragma acc serial async present(From[0 : Long], To[0 : Long])
  To[0] = From[0] + From[Long - 1];
#pragma acc exit data copyout(From[0 : Long], To[0 : Long]) async
#pragma acc wait
  assert(To[0] == Long - 1);
  for (int I = 0; I < Long; ++I)
    assert(From[I] == I);
}

int main(void) {
  int Doubled[N];
  doubleInLeo(Doubled, Values);
  // CHECK: launch
  // CHECK-NEXT: wait
  // CHECK-NEXT: launch
  // CHECK-NEXT: wait
  addOne(0);
  // CHECK-NEXT: launch
  // CHECK-NEXT: wait
  doubleInLeo(Doubled, Values);
  // CHECK-NEXT: launch
  assert(Doubled[N - 1] == 2);
#pragma acc serial async copy(Values)
  Values[0] = 1;
#pragma acc wait

  pthread_t Other;
  pthread_create(&Other, 0, addOne, 0);
  pthread_join(Other, 0);
  addOne(0);
  assert(Values[0] == 3 && Values[N - 1] == 3);
  passesThroughBuffers();
}
