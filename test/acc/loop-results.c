// What a loop leaves behind, for the next loop and for the host.
// RUN: %offloadcc -w -O2 %s -o %t && env OFFLOADCC_CPU_THREADS=4 %t | FileCheck %s
// RUN: %offloadcc -w --plain %s -o %t && %t | FileCheck %s
#include <stdio.h>

enum { N = 100000 };
static int a[N], b[N];
int limit;

static void clearUpToLimit(int *to) {
#pragma acc kernels copy(to[0 : 1])
  for (int i = 0; i < limit; i++)
    to[i] = 0;
}

static void addInto(int *values, int n) {
#pragma acc kernels copy(values[0 : n])
  for (int i = 0; i < values[2]; i++)
    values[i] -= 1;
}

int main(void) {
  int weights[2] = {1, 1};
#pragma acc parallel firstprivate(weights)
  {
#pragma acc loop
    for (int i = N - 1; i >= 0; i--)
      a[i] = i + weights[i % 2];
#pragma acc loop
    for (int i = 0; i < N; i++)
      b[i] = a[i];
  }
  printf("%d %d\n", b[0], b[N - 1]);
  // CHECK: 1 100000

#pragma acc parallel
  {
    int first = a[0];
    long most = 0;
#pragma acc loop reduction(max : most)
    for (int i = 0; i < N; i++) {
      a[i] -= first;
      most = a[i] > most ? a[i] : most;
    }
#pragma acc loop
    for (int i = 0; i < N; i++)
      b[i] = most - a[i];
  }
  printf("%d %d\n", b[0], b[N - 1]);
  // CHECK: 99999 0

  // One iteration sets it, and then reads it.
  int found = -1;
#pragma acc parallel loop copy(found)
  for (int i = 0; i < N; i++)
    if (a[i] == 70000) {
      found = i;
      b[i] = found;
    }
  printf("%d\n", found);
  // CHECK: 70000

  int i = -1, step = -1;
#pragma acc serial loop copy(i)
  for (i = 0; i < 8; i++)
    b[i] = i;
#pragma acc kernels loop seq
  for (step = 0; step < 3; step++) {
#pragma acc loop independent
    for (i = 0; i < N; i++)
      b[i] += step;
  }
#pragma acc kernels loop seq
  for (step = 0; step < 3; step++) {
    int part[2];
    for (int k = 0; k < 2; k++)
      part[k] = step + k;
    b[7] += part[1];
  }
  printf("%d %d %d\n", i, step, b[7]);
  // CHECK: -1 -1 16

  // Each loop overwrites its own bound.
  limit = 1000;
  clearUpToLimit(&limit);
  int values[6] = {9, 9, 5, 9, 9, 9};
  addInto(values, 6);
  printf("%d %d %d\n", limit, values[3], values[4]);
  // CHECK: 0 8 9
}
