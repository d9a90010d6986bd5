// What each gang has of its own, and reductions that OpenMP lacks.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=REPORT < %t/report
// clang-format off
#include <assert.h>
#include <stdlib.h>

static void counted(int count) {
  int gangs = 0, taken = 0, seen[3];
  // REPORT: gangs.c:[[#@LINE+2]]: remark: each gang is now a thread
  // CHECK: #pragma omp target parallel num_threads(count) reduction(+: gangs)
#pragma acc parallel num_gangs(count) reduction(+ : gangs)
  gangs++;
  assert(gangs == count);

#pragma acc parallel num_gangs(3) copyout(seen)
  {
    // CHECK: #pragma omp for schedule(static)
#pragma acc loop gang
    for (int i = 0; i < 3; ++i)
      taken = 5 + i;
#pragma acc loop gang
    for (int i = 0; i < 3; ++i)
      seen[i] = taken;
  }
  assert(seen[0] == 5 && seen[2] == 7 && taken == 0);
}

static void sections(int *scratch, int n) {
  int out[64];
  scratch[1] = 7, scratch[2] = 8;
#pragma acc parallel loop private(scratch[1:n])
  for (int i = 0; i < 64; ++i) {
    // CHECK: int *scratch_copy = malloc(n * sizeof *scratch_copy);
    // CHECK-NEXT: int *scratch = scratch_copy - 1;
    scratch[1] = i, scratch[n] = 2 * i;
    out[i] = scratch[1] + scratch[n];
    // CHECK: free(scratch_copy);
  }
  assert(out[63] == 189 && scratch[1] == 7);

#pragma acc serial firstprivate(scratch[1:2])
  // CHECK: int scratch_copy[2];
  out[0] = scratch[1] += scratch[2];
  assert(out[0] == 15 && scratch[1] == 7);
}

static void structs(void) {
  struct { int hits; double weight; } total = {1, 0}, *other = calloc(1, sizeof *other);
  // REPORT: gangs.c:[[#@LINE+2]]: remark: this loop now runs in order: OpenMP
#pragma acc parallel loop reduction(+ : total, other->hits)
  for (int i = 0; i < 100; ++i)
    total.hits += 1, total.weight += 0.5, other->hits += 2;
  assert(total.hits == 101 && total.weight == 50 && other->hits == 200);
}

int main(void) {
  counted(37);
  sections(calloc(4, sizeof(int)), 3);
  structs();
}
