// OpenMP's `min` and `max` would give the largest finite number.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s
// clang-format off
#include <assert.h>
#include <math.h>

int main(void) {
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
