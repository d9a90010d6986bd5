// Arrays of pointers.
// RUN: %offloadcc -Wall -Werror %s -o %t && %t
// RUN: %offloadcxx -x c++ %s -o %t && %t
// clang-format off
#include <assert.h>

#define KEEP alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)

static int a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8}, c[4], d[4];

int main(void) {
  int *rows[2] = {a, b}, **table = rows, *others[2] = {c, d};
  int starts[2] = {0, 2}, lengths[2] = {1, 2}, sum = 0;

#pragma offload target(mic) inout(rows[0:2] : extent(starts[0:2] : lengths[0:2]))
  for (int i = 0; i < 4; ++i)
    rows[0][i] += 10, rows[1][i] += 10;
  assert(a[0] == 11 && a[1] == 2 && b[1] == 6 && b[2] == 17 && b[3] == 18);
  assert(rows[0] == a && rows[1] == b);

  // A table behind a pointer lasts as long as its rows.
#pragma offload_transfer target(mic) in(table[0:2] : extent(0:4) KEEP)
  a[1] = b[1] = -1;
#pragma offload target(mic) nocopy(table)
  sum = table[0][1]++ + table[1][1]++;
  assert(sum == 8);
  int frees[2] = {0, 1};
#pragma offload_transfer target(mic) out(table[0:2] : extent(1:1) alloc_if(0) free_if(frees[0:2]))
  assert(a[1] == 3 && b[1] == 7);
#pragma offload_transfer target(mic) out(table[0:1] : extent(1:2) alloc_if(0) into(others[1:1]) into_extent(2:2))
  assert(d[1] == 0 && d[2] == 3 && d[3] == 3);

#pragma offload target(mic) in(rows[0:2] : extent(0:2) into(others[0:2]) into_extent(1:2) alloc_extent(1:3) align(256))
  sum = others[0][1] + others[1][2] + (int)((long)&others[1][1] % 256);
  assert(sum == 18 && c[1] == 0);
}
