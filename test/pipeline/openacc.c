// Each array is larger than the device, so a region that runs was pipelined.
// RUN: %offloadcc -O2 -Wall -Wextra -Werror -Minfo %s -o %t 2>&1 | FileCheck %s --implicit-check-not=Pipelining
// RUN: env OFFLOADCC_CPU_MEMORY=256K %t
// RUN: env OFFLOADCC_CPU_MEMORY=256K OFFLOADCC_CPU_THREADS=5 %t
// RUN: env OFFLOADCC_CPU_MEMORY=1200K %t whole
// RUN: %offloadcc --no-pipeline %s -o %t.whole
// RUN: %t.whole whole
// RUN: not env OFFLOADCC_CPU_MEMORY=256K %t.whole 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: out of memory
#include <assert.h>
#include <stdlib.h>

enum { N = 100003, COLUMNS = 100, ROWS = N / COLUMNS };

static int *counting(void) {
  int *p = malloc(N * sizeof *p);
  for (int i = 0; i < N; i++)
    p[i] = i;
  return p;
}

static void stencil(int *a, const int *b, int n) {
  int weights[3] = {1, 2, 3};
  // CHECK: [[@LINE+1]], Pipelining {{(a, b|b, a)}} in tiles
#pragma acc parallel loop copy(a[0 : n]) copyin(b[0 : n])
  for (int i = 1; i <= n - 2; i++)
    for (int k = 0; k < 3; k++)
      a[i] += weights[k] * b[i + k - 1];
  for (int i = 0; i < n; i++)
    assert(a[i] == (i == 0 || i == n - 1 ? i : 7 * i + 2));
}

static void rows(int *a, int *b, int columns) {
  // CHECK: [[@LINE+1]], Pipelining {{(a, b|b, a)}} in tiles
#pragma acc parallel loop collapse(2) copyout(a[0 : ROWS * columns])           \
    copyin(b[0 : ROWS * columns])
  for (size_t i = 0; i < ROWS; i++)
    for (int j = 0; j < columns; j++)
      a[i * columns + j] = b[i * columns + columns - 1 - j];
  for (int i = 0; i < ROWS * columns; i++)
    assert(a[i] == i - i % columns + columns - 1 - i % columns);
}

static void inferred(int *a, int *b, int n) {
  // CHECK: [[@LINE+1]], Pipelining {{(a, b|b, a)}} in tiles
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = b[i] + 1;
}

static void declared(void) {
  static int grid[ROWS][COLUMNS];
  // CHECK: [[@LINE+1]], Pipelining grid in tiles
#pragma acc parallel loop
  for (int i = 2; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      grid[i][j] += i - j;
  for (int i = 0; i < ROWS; i++)
    assert(grid[i][7] == (i < 2 ? 0 : i - 7));
}

static void notNearTheIndex(int *a, int *b, int n) {
  // CHECK: [[@LINE+1]], Pipelining a in tiles
#pragma acc parallel loop copy(a[0 : n]) copyin(b[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = b[n - 1 - a[i]] + b[i];
  for (int i = 0; i < n; i++)
    assert(a[i] == n - 1);

  long sum = 0;
#pragma acc parallel loop copyin(b[0 : n]) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += b[i];
  assert(sum == (long)n * (n - 1) / 2);
}

static void pastTheRow(int *a, int *b, int columns, int shift) {
  int (*to)[columns] = (void *)a, (*from)[columns] = (void *)b;
  // CHECK: [[@LINE+1]], Pipelining {{(to, from|from, to)}} in tiles
#pragma acc parallel loop copy(to[0 : ROWS]) copyin(from[0 : ROWS])
  for (int i = 1; i < ROWS - 1; i++)
    for (int j = 0; j < columns; j++)
      to[i][j] = from[i][j + shift];
  for (int i = columns; i < (ROWS - 1) * columns; i++)
    assert(a[i] == i + shift);
}

static void sizeOnTheDevice(int *a, int n) {
  int shift = 0;
#pragma acc data copyin(shift)
  {
    shift = 3;
    // CHECK: [[@LINE+1]], Pipelining a in tiles
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 0; i < n - 3; i++)
      a[i + shift] = -i;
  }
  for (int i = 0; i < n - 3; i++)
    assert(a[i] == -i);
}

int main(int count, char **words) {
  (void)words;
  stencil(counting(), counting(), N);
  rows(counting(), counting(), COLUMNS);
  declared();
  pastTheRow(counting(), counting(), COLUMNS, 0);
  int *a = counting();
  inferred(a, counting(), N);
  for (int i = 0; i < N; i++)
    assert(a[i] == i + 1);
  if (count == 1)
    return 0;

  notNearTheIndex(counting(), counting(), N);
  a = counting();
  inferred(a + 1, a, N - 1);
  assert(a[N - 1] == N - 1);
  a[0] = 5;
  inferred(a + 1, a, N - 1);
  assert(a[N - 1] == N + 4);
  sizeOnTheDevice(counting(), N);
  pastTheRow(counting(), counting(), COLUMNS, -1);
  pastTheRow(counting(), counting(), COLUMNS, 1);
}
