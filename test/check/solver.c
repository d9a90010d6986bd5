// What large solvers do: scratch arrays of a variable length, `inline` with no
// external definition, and very long kernels. Those are still checked.
// RUN: %offloadcc --check -O2 %s -o %t && %t 2>&1 | count 0
// RUN: %offloadcc --check -O2 -DFORGET %s -o %t && not %t 2>&1 | FileCheck %s
#include <assert.h>

#define TEN(statement)                                                         \
  statement statement statement statement statement statement statement        \
      statement statement statement

enum { N = 512 };
double field[N];

#pragma acc routine seq
inline void relax(double *cell) { TEN(cell[0] = cell[0] / 2 + cell[1] / 2;) }

__attribute__((noinline)) static void useScratch(int n) {
  double scratch[n];
#pragma acc parallel loop create(scratch[0 : n]) present(field)
  for (int i = 0; i < n; i++)
    field[i] = scratch[i] = i + 1;
}

int main(void) {
  double pair[2] = {1, 1};
  relax(pair);
#pragma acc data copyout(field)
  {
#ifndef FORGET
    useScratch(N);
#endif
#pragma acc parallel loop present(field)
    for (int i = 0; i < N; i++) {
      // CHECK: solver.c:[[@LINE+1]]: offload check: the device reads 'field', which was never sent
      TEN(TEN(field[i] += 1; field[i] -= 0.5;))
    }
  }
  assert(field[1] >= 50 && pair[0] == 1);
}
