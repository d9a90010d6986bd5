// OpenMP's `min` and `max` would give the largest finite number.
// REQUIRES: omp-offload
// RUN: %{same} %s -latomic | FileCheck %s
// clang-format off
#include <assert.h>
#include <math.h>

// A value may be infinite though the program spells no infinity.
static void computed(double zero) {
  double logs[2] = {log(zero), log(zero)}, peak = 0;
  peak = fmin(peak, logs[0]);
  long double wide = logs[0];
#pragma acc parallel loop reduction(max : peak, wide)
  for (int i = 0; i < 2; ++i) {
    peak = fmax(peak, logs[i]);
    wide = fmaxl(wide, logs[i]);
  }
  assert(peak == logs[0] && wide == logs[0]);
}

int main(void) {
  computed(0);
  double distances[3] = {INFINITY, INFINITY, INFINITY}, nearest = INFINITY;
  // CHECK: reduction(device_min: nearest)
#pragma acc kernels
  for (int i = 0; i < 3; ++i)
    nearest = fmin(nearest, distances[i]);
  assert(nearest == INFINITY);

  float best = -INFINITY, largest = 0;
  // CHECK: reduction(device_max: best) reduction(max: largest)
#pragma acc parallel loop reduction(max : best, largest)
  for (int i = 0; i < 3; ++i) {
    best = fmaxf(best, -distances[i]);
    largest = fmaxf(largest, i);
  }
  assert(best == -INFINITY && largest == 2);
}
