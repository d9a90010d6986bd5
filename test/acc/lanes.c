// What iterations that run as vector lanes must not share, and -Minfo's account.
// RUN: %offloadcc -O2 -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %t && env ACC_DEVICE_TYPE=host %t
// RUN: %offloadcc -O3 -g -march=native -ffp-contract=off %s -o %t && %t
#include <stdio.h>

enum { N = 203, STEPS = 9, SIZE = 2 * N };
static float got[SIZE], wanted[SIZE];

static void reset(void) {
  for (int i = 0; i < SIZE; i++)
    got[i] = wanted[i] = i % 17;
}

static int differs(const char *name) {
  for (int i = 0; i < SIZE; i++)
    if (got[i] != wanted[i])
      return printf("%s: %g, not %g, at %d\n", name, got[i], wanted[i], i);
  return 0;
}

// Runs the loop with its directive on `got`, and without on `wanted`.
#define BOTH(directive, ...)                                                   \
  reset();                                                                     \
  float *a = wanted, *b = a + gap;                                             \
  __VA_ARGS__                                                                  \
  a = got, b = a + gap;                                                        \
  _Pragma("acc data copy(got)") _Pragma(directive)                             \
      __VA_ARGS__ return differs(__func__);
#define THROUGH(scratch)                                                       \
  for (int k = 0; k < steps; k++)                                              \
    scratch[k] = a[i] * k;                                                     \
  for (int k = 0; k < steps; k++)                                              \
    a[i] = a[i] / 2 + scratch[steps - 1 - k];

// clang-format off
// CHECK-LABEL: On the CPU device, {{.*}} in 'listedArray':
static int listedArray(int n, int steps, int gap) {
  float kept[STEPS];
  // CHECK-NEXT: [[@LINE+1]], Loop runs {{[0-9]+}} iterations at a time, as vector lanes
  BOTH("acc parallel loop private(kept)", for (int i = 0; i < n; i++) { THROUGH(kept) })
}

// A gang may use its own array for each of its iterations in turn.
static int gangsArray(int n, int steps, int gap) {
  float kept[STEPS];
  BOTH("acc parallel loop gang firstprivate(kept)",
       for (int i = 0; i < n; i++) { THROUGH(kept) })
}

// So may the only gang use a shared one.
static int onlyGang(int n, int steps, int gap) {
  BOTH("acc parallel loop gang num_gangs(1)",
       for (int i = 0; i < n; i++) { THROUGH(b) })
}

// That it is the only one may be known only at run time.
static int onlyGangAtRunTime(int n, int steps, int gap, int gangs) {
  BOTH("acc parallel loop gang num_gangs(gangs)",
       for (int i = 0; i < n; i++) { float *half = b + i % 2 * STEPS; THROUGH(half) })
}

// CHECK-LABEL: On the CPU device, {{.*}} in 'section':
static int section(int n, int steps, int gap) {
  float room[STEPS], *kept = room;
  // CHECK-NEXT: Loop runs one iteration at a time: its iterations write one private array
  BOTH("acc parallel loop private(kept[0:steps])", for (int i = 0; i < n; i++) { THROUGH(kept) })
}

// CHECK-LABEL: On the CPU device, {{.*}} in 'overlap':
// CHECK-NEXT: as vector lanes
static int overlap(int n, int steps, int gap) {
  BOTH("acc kernels",
       for (int i = 0; i < n; i++) {
         float x = a[i];
         for (int k = 0; k < steps; k++)
           x = x > 4 ? x / 3 : x + k;
         b[i] = x;
       })
}
// clang-format on

int main(void) {
  return listedArray(N, STEPS, 0) || gangsArray(N, STEPS, 0) ||
         onlyGang(N, STEPS, N) || onlyGangAtRunTime(N, STEPS, N, 1) ||
         section(N, STEPS, 0) || overlap(N, STEPS, N) || overlap(N, STEPS, 1) ||
         overlap(N, STEPS, 5) || overlap(0, STEPS, 1);
}
