// Clang takes only one part of an array in each `target update`.
// NO-GCC: GCC 12 refuses two rows of one table in a `map`.
// REQUIRES: omp-offload
// RUN: %{same} %s
// clang-format off
#include <assert.h>

int main(void) {
  int a[8] = {0}, b[8] = {0}, first[1] = {0}, second[1] = {0}, *rows[2] = {first, second};
#pragma acc enter data copyin(a, rows[0][0:1], rows[1][0:1])
#pragma acc serial
  a[1] = a[3] = a[7] = first[0] = second[0] = 5;
#pragma acc update self(a[0:2], a[6:2])
#pragma acc exit data copyout(rows[0][0:1], rows[1][0:1]) delete(a) finalize
  assert(a[1] == 5 && a[3] == 0 && a[7] == 5 && first[0] == 5 && second[0] == 5);

#pragma offload target(mic) in(b : alloc_if(1) free_if(0))
  b[1] = b[3] = b[7] = 5;
#pragma offload_transfer target(mic) out(b[0:2], b[6:2] : alloc_if(0) free_if(0))
  assert(b[1] == 5 && b[3] == 0 && b[7] == 5);
}
