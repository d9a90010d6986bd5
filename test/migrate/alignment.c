// A LEO program that relies on the alignment of its buffers keeps it.
// NO-GCC: GCC 12 lacks `omp_get_mapped_ptr`.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// clang-format off
#include <assert.h>
#include <stdint.h>
#include <string.h>

__attribute__((target(mic))) float *global;
__attribute__((target(mic))) static float firstOfGlobal(void) { return *global; }

struct Field {
  float *cells;
};

int main(void) {
  float *a = _mm_malloc(256 * sizeof *a, 256), *inner = a + 4, seen = 0;
  uintptr_t place = 1;
  memset(a, 0, 256 * sizeof *a);
  for (int n = 1; n < 40; ++n) {
    // CHECK: device_alloc_aligned(a, n * sizeof *a, __alignof__(*a), 0, omp_get_default_device());
#pragma offload target(mic) inout(a : length(n))
    {
#pragma omp simd aligned(a : 64)
      for (int i = 0; i < n; ++i)
        a[i] += 1;
      place = (uintptr_t)a;
    }
    assert(place % 256 == 0 && a[0] == n);
  }

  // A second buffer inside the first is a reference to it.
#pragma offload_transfer target(mic) in(a : length(8) free_if(0))
#pragma offload target(mic) in(inner : length(2))
  inner[1] = 50;
#pragma offload_transfer target(mic) out(a : length(8) alloc_if(0))
  assert(a[5] == 50);

#pragma offload target(mic) out(inner : length(2) align(128))
  inner[1] += 2, place = (uintptr_t)inner;
  assert(place % 128 == 0 && a[4] == 0 && a[5] == 2);

  global = a;
#pragma offload_transfer target(mic) in(global : length(1) free_if(0))
  a[0] = -1;
#pragma offload target(mic) nocopy(global : length(1) free_if(1))
  seen = firstOfGlobal();
  assert(seen == 39);

  struct Field field = {a};
#pragma offload target(mic) in(field.cells : length(1))
  seen = field.cells[0]++, place = (uintptr_t)field.cells;
  assert(seen == -1 && a[0] == -1 && place % 256 == 0);
}
