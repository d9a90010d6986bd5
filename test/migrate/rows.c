// Arrays of pointers, whose rows OpenMP attaches only when it first maps them.
// NO-GCC: GCC 12 lacks `omp_get_mapped_ptr`.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// clang-format off
#include <assert.h>
#include <stdlib.h>

#define KEEP alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)

static void addRowNumber(int **a) {
  // CHECK: #pragma omp target enter data map(to: a[row][0:2])
  // CHECK-NEXT: device_attach(&a[row], a[row], omp_get_default_device());
#pragma acc parallel loop copy(a[0:3][0:2])
  for (int i = 0; i < 3; ++i)
    a[i][1] += i + 1;
}

static void rowsOfOnePool(void) {
  int *pool = calloc(6, sizeof *pool), *a[3] = {pool, pool + 2, pool + 4};
#pragma acc data copy(pool[0:6])
  {
    addRowNumber(a);
    assert(pool[5] == 0);
  }
  assert(pool[1] == 1 && pool[5] == 3);
}

static void swap(int **a) {
  int *first = a[0];
  a[0] = a[2], a[2] = first;
}

static void swappedRows(void) {
  int *a[3];
  for (int i = 0; i < 3; ++i)
    a[i] = calloc(2, sizeof **a);
#pragma acc enter data copyin(a[0:3][0:2])
  swap(a);
  addRowNumber(a);
  swap(a);
#pragma acc serial present(a[0:3][0:2])
  a[0][0] = 9;
#pragma acc exit data copyout(a[0:3][0:2])
  assert(a[0][0] == 9 && a[0][1] == 3 && a[2][1] == 1);
}

static void exchange(int ***one, int ***other) {
  int **first = *one;
  *one = *other, *other = first;
}

// The construct ends with the tables that it began with.
static void swappedTables(void) {
  int cells[2][1] = {{0}}, *rows[2] = {cells[0], cells[1]}, **now = rows, **next = rows + 1;
  // CHECK: __typeof__(&*now) now_start = now;
#pragma acc data copy(now[0:1][0:1]) create(next[0:1][0:1])
  for (int round = 0; round < 3; ++round) {
#pragma acc serial present(now, next)
    next[0][0] = now[0][0] + 1;
    exchange(&now, &next);
  }
  assert(cells[0][0] == 2 && cells[1][0] == 0);
}

static void swappedSingleRows(void) {
  int *grids[2] = {calloc(1, sizeof **grids), calloc(1, sizeof **grids)};
#pragma acc enter data copyin(grids, grids[0][0:1], grids[1][0:1])
  for (int round = 0; round < 3; ++round) {
#pragma acc serial present(grids[0][0:1], grids[1][0:1])
    grids[1][0] = grids[0][0] + 1;
    int *first = grids[0];
    grids[0] = grids[1], grids[1] = first;
  }
#pragma acc exit data copyout(grids[0][0:1], grids[1][0:1]) delete(grids)
  assert(grids[0][0] == 3 && grids[1][0] == 2);
}

static void send(int **table, const int *lengths, int n) {
  // CHECK: #pragma omp target update to(table[row][0:lengths[row]])
#pragma offload_transfer target(mic) in(table[0:n] : extent(0:lengths[0:n]) KEEP)
}

static void extents(int card) {
  int a[3] = {1, 2, 3}, b[2] = {4, 5}, c[3] = {0}, lengths[2] = {3, 2}, sum = 0;
  int *rows[2] = {a, b}, **table = rows, *others[1] = {c};
  send(table, lengths, 2);
  a[2] = b[1] = -1;
#pragma offload target(mic) nocopy(table[0:2] : extent(0:2) REUSE)
  sum = table[0][2]++ + table[1][1]++;
  assert(sum == 8);
#pragma offload_transfer target(mic) out(table[1:1] : extent(1:1) REUSE into(others[0:1]) into_extent(2:1))
#pragma offload_transfer target(mic) out(table[0:1] : extent(1:2) REUSE)
#pragma offload_transfer target(mic) nocopy(table[0:2] : extent(0:1) free_if(1))
  assert(a[2] == 4 && b[1] == -1 && c[2] == 6);

  // What is not sent is zero, and does not come back.
#pragma offload target(mic : card) if(card) inout(rows[0:2] : extent(1:1))
  rows[0][1] += 10 + rows[1][0], rows[1][0] = 7;
  assert(a[1] == 12 && b[0] == 4 && rows[0] == a);
}

int main(void) {
  rowsOfOnePool();
  swappedRows();
  swappedTables();
  swappedSingleRows();
  extents(1);
}
