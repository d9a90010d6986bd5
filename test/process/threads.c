// The runtime's threads take no signal, and do not keep the process alive.
// RUN: %offloadcc -O2 -fopenmp %s -o %t
// RUN: env OFFLOADCC_CPU_THREADS=3 %t early | FileCheck %s
// RUN: env OFFLOADCC_CPU_THREADS=3 %t | FileCheck %s
// CHECK: total 2997
// CHECK-NEXT: handlers ran
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_t Main;
static int Values[1000] = {[999] = 1};

static int startEveryKindOfThread(void) {
#pragma acc parallel loop num_gangs(3) async(1)
  for (int I = 0; I < 1000; ++I)
    Values[I] = I;
#pragma acc wait
  int Total = 0;
#pragma offload target(mic) in(Values)
#pragma omp parallel num_threads(3) reduction(+ : Total)
  Total += Values[999];
  return Total;
}

static void *afterMain(void *Unused) {
  pthread_join(Main, 0);
  printf("total %d\n", startEveryKindOfThread());
  return Unused;
}

static void farewell(void) { puts("handlers ran"); }

int main(int Count, char **Words) {
  alarm(60);
  if (Count > 1) {
    startEveryKindOfThread();
    sigset_t Set, Before;
    int Taken;
    sigemptyset(&Set);
    sigaddset(&Set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &Set, &Before);
    assert(!sigismember(&Before, SIGINT));
    kill(getpid(), SIGUSR1);
    usleep(50000);
    assert(!sigwait(&Set, &Taken) && Taken == SIGUSR1);
  }
  atexit(farewell);
  Main = pthread_self();
  pthread_t Other;
  pthread_create(&Other, 0, afterMain, 0);
  pthread_exit(0);
}
