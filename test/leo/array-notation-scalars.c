// What has rank 0 is evaluated once, wherever it stands.
// RUN: %offloadcc -Wall -Werror -O2 %s -o %t && %t
// RUN: %offloadcxx -Wall -Werror -Wno-vla -x c++ %s -o %t && %t
// RUN: %offloadcxx -std=c++98 -Wno-vla -x c++ %s -o %t && %t
// clang-format off
#include <assert.h>
#include <limits.h>

struct Cell { int value; unsigned bits : 4; int row[3]; };

static int calls, grid[4][3];
static int next(void) { return ++calls; }
static int *nextRow(void) { return grid[next()]; }
static int twice(int x) { return 2 * x; }
static int thrice(int x) { return 3 * x; }

static void places(int n) {
  int k = 0, a[3] = {1, 2, 3}, *p = a, varying[n][n], sums[2] = {0, 0};
  grid[k++][:] = 5;
  assert(k == 1 && grid[0][2] == 5 && grid[1][1] == 0);
  nextRow()[0:3] = a[:];
  assert(calls == 1 && grid[1][2] == 3);
  (p++)[0:2] = 9;
  assert(p == a + 1 && a[1] == 9 && a[2] == 3);
  varying[k++][:] = 4;
  assert(k == 2 && varying[1][n - 1] == 4);
  grid[:][k--] = 8;
  assert(k == 1 && grid[3][2] == 8);
  sums[k--] += a[:];
  assert(k == 0 && sums[1] == 21);
  assert(__sec_reduce_add(grid[k++][:]) == 18 && k == 1);
  a[0:3] = grid[0][0:++k + 1];
  assert(k == 2);

  struct Cell cells[3] = {{1, 7, {0}}, {2, 0, {0}}, {3, 0, {0}}}, copies[3];
  k = 0;
  cells[k++].row[:] = cells[0].bits;
  copies[:] = cells[k++];
  assert(k == 2 && cells[0].row[2] == 7 && copies[2].value == 2);
  int (*functions[2])(int) = {twice, thrice};
  a[:] = functions[--k](cells[:].value);
  assert(k == 1 && a[2] == 9);
  int *pointers[2];
  pointers[:] = 0;
  assert(!pointers[1]);
}

static void conditions(void) {
  int a[4] = {0, 1, 2, 3}, b[4] = {0}, *none = 0, count = 0;
  calls = 0;
  if (a[:] > 0)
    b[:] = next();
  assert(calls == 1 && b[0] == 0 && b[3] == 1);
  b[:] = a[:] > 9 ? *none : next();
  assert(calls == 2 && b[3] == 2);
  if (a[:] > 1)
    a[:] /= a[2];
  assert(a[2] == 1 && a[3] == 1);
  if (a[:]) {
    int own = ++count;
    b[:] = twice(own);
  }
  assert(count == 3 && b[3] == 6);
  assert(__sec_reduce_max(a[0:0]) == INT_MIN && __sec_reduce_min(a[0:0]) == INT_MAX);
}

#ifdef __cplusplus
struct Matrix {
  int cells[2][2];
  int (&operator[](int row))[2] { ++calls; return cells[row]; }
};
template <class T> void fillRow(T (&rows)[4][3], int &k) { rows[k++][:] = T(6); }

static void references() {
  int a[3] = {2, 4, 6}, &head = a[0], k = 2;
  a[:] /= head;
  assert(a[2] == 3);
  Matrix m;
  calls = 0;
  m[1][:] = 1;
  assert(calls == 1 && m.cells[1][1] == 1);
  fillRow(grid, k);
  assert(k == 3 && grid[2][2] == 6);
}
#endif

int main(void) {
  places(3);
  conditions();
#ifdef __cplusplus
  references();
#endif
  int k = 0, rows[2][3] = {{0}};
#pragma offload target(mic)
  rows[k++][:] = 1;
  assert(k == 1 && rows[0][2] == 1 && rows[1][1] == 0);
}
