// Under icc's name, `omp target` follows OpenMP 4.0.
// RUN: %{lib}/offloadcc/bin/icc -qopenmp %s -o %t && %t
// RUN: %{lib}/offloadcc/bin/icpc -qopenmp -DMIXED %s -o %t && %t
// RUN: not %{lib}/offloadcc/bin/icc -qopenmp -DMIXED -DKEPT -c %s -o %t 2>&1 | FileCheck %s
#include <assert.h>

#pragma omp declare target
int scale = 1, table[2] = {1, 2}, fixed = 3;
static int scaled(int x) { return scale * x; }
static int withFixed(int x) { return fixed * x; }
#pragma omp end declare target

int main(void) {
  int total = 0, own = 0, cells[2] = {0, 0}, *place = cells;
#pragma omp target device(0)
  {
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < 10; ++i)
      total += i;
    ++place;
  }
  assert(total == 45 && place == cells + 1);
#pragma omp target data map(cells)
  _Pragma("omp target firstprivate(own)") total = ++own;
  assert(total == 1 && own == 0);

#ifdef MIXED
  // These regions leave nothing of their own on the device.
#pragma offload target(mic)
  table[1] = withFixed(table[1]);
#pragma omp target map(table)
  total = withFixed(table[1]);
  assert(total == 18);
#endif
#ifdef KEPT
#pragma offload target(mic) in(place : length(1) free_if(0))
  *place = scaled(2);
  // CHECK: [[#@LINE+1]]:1: error: 'omp target' uses 'scale', of which 'offload'
#pragma omp target update to(scale)
  // CHECK: [[#@LINE+1]]:1: error: 'omp target' uses 'place'
#pragma omp target map(place[0 : 1])
  total = *place;
#endif
}
