// A child of fork runs directives of its own, or is told why it cannot.
// RUN: %offloadcc -O2 -fopenmp %s -o %t
// RUN: env OFFLOADCC_CPU_THREADS=3 %t 2>&1 | FileCheck %s
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 200000 };
static int Data[N], Started[2], Finish[2];

static void addToAll(void) {
#pragma acc parallel loop async(1) num_gangs(6) copy(Data)
  for (int I = 0; I < N; ++I)
    Data[I] += 1;
}

static int useEverything(void) {
  addToAll();
#pragma acc wait
  int Sum = 0, Tag;
#pragma offload target(mic) in(Data)inout(Sum) signal(&Tag)
#pragma omp parallel for reduction(+ : Sum) num_threads(2)
  for (int I = 0; I < N; ++I)
    Sum += Data[I];
#pragma offload_wait target(mic) wait(&Tag)
  return Sum / N;
}

static int nothing(void) { return 42; }

static int inChild(int (*Work)(void)) {
  fflush(stdout);
  if (!fork()) {
    alarm(60);
    exit(Work());
  }
  int Status;
  wait(&Status);
  assert(WIFEXITED(Status));
  return WEXITSTATUS(Status);
}

static int inGrandchild(void) {
  return useEverything() + inChild(useEverything);
}

static void *stayInRegion(void *Unused) {
  int Out = Started[1], In = Finish[0];
#pragma acc serial
  {
    char Byte = 0;
    if (write(Out, &Byte, 1) + read(In, &Byte, 1) != 2)
      abort();
  }
  return Unused;
}

int main(void) {
  printf("before %d\n", inChild(useEverything)); // CHECK: before 1
  assert(useEverything() == 1);
  printf("after %d\n", inChild(useEverything)); // CHECK: after 2
  printf("twice %d\n", inChild(inGrandchild));  // CHECK: twice 5

#pragma acc parallel loop async(1) copy(Data)
  for (int I = 0; I < N; ++I)
    Data[I] += 1 + (I ? 0 : usleep(200000));
  printf("busy %d\n", inChild(useEverything)); // CHECK: busy 3
  addToAll();
  printf("idle child %d\n", inChild(nothing)); // CHECK: idle child 42
  printf("parent %d\n", useEverything());      // CHECK: parent 4

  pthread_t Other;
  char Byte;
  assert(!pipe(Started) && !pipe(Finish));
  pthread_create(&Other, 0, stayInRegion, 0);
  assert(read(Started[0], &Byte, 1) == 1);
  printf("exits %d\n", inChild(nothing)); // CHECK: exits 42
  // CHECK: fork.c:{{[0-9]+}}: offload error: this process cannot use a device, since it was forked while another thread was in a directive
  printf("stranded %d\n", inChild(useEverything)); // CHECK: stranded 1
  assert(write(Finish[1], &Byte, 1) == 1);
  pthread_join(Other, 0);
}
