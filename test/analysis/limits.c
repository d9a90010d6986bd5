// Past a limit, an analysis says so, and the loop still runs right.
// RUN: %offloadcc -O0 -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %t | FileCheck %s --check-prefix=OUT
#include <stdio.h>

#define LOOP(i) for (int i = 0; i < n; i++)
#define FOUR(M, p) M(p##0) M(p##1) M(p##2) M(p##3)
#define MANY(M)                                                                \
  FOUR(M, a) FOUR(M, b) FOUR(M, c) FOUR(M, d) FOUR(M, e) FOUR(M, f) FOUR(M, g)
#define PARAMETER(p) , int *p
#define ARGUMENT(p) , data
#define STEP(p) p[i] += 1;

// CHECK-LABEL: {{^}}deep:
// CHECK: Loop runs sequentially: its loops nest over 8 deep, which is past the limit
static long deep(int n) {
  long sum = 0;
#pragma acc kernels
  FOUR(LOOP, i) FOUR(LOOP, j) FOUR(LOOP, k) sum += 1;
  return sum;
}

// CHECK-LABEL: {{^}}wide:
// CHECK: Loop runs sequentially: its pointers need over 256 tests for overlap
static void wide(int n MANY(PARAMETER)) {
#pragma acc kernels
  LOOP(i) { MANY(STEP) }
}

int main(void) {
  int data[3] = {0};
  wide(3 MANY(ARGUMENT));
  printf("%ld %d\n", deep(2), data[2]);
  // OUT: 4096 28
}
