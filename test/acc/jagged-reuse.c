// A compute construct skips the rows of a jagged array that are in place, and
// must notice those that no longer are.
// RUN: %offloadcc -O2 %s -o %t && %t
// RUN: not %t absent 2>&1 | FileCheck %s
// CHECK: 'a[0 : ROWS][0 : N]' {{.*}} is not present
#include <assert.h>
#include <stdlib.h>

enum { ROWS = 5, N = 7 };

static void addRowNumber(int **a) {
#pragma acc parallel loop copy(a[0 : ROWS][0 : N])
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < N; j++)
      a[i][j] += i;
}

// A kernels loop is parallel only if the rows of each array lie together.
static void interleavedRowsAreSeparated(void) {
  int *a[ROWS], *b[ROWS], apart = 1;
  for (int i = 0; i < ROWS; i++)
    a[i] = calloc(N, sizeof(int)), b[i] = calloc(N, sizeof(int));
#pragma acc serial copyin(a[0 : ROWS][0 : N], b[0 : ROWS][0 : N]) copy(apart)
  {
    for (int i = 1; i < ROWS; i++)
      apart &= a[i - 1] + N <= a[i] && b[i - 1] + N <= b[i];
    apart &= a[ROWS - 1] < b[0] || b[ROWS - 1] < a[0];
  }
  assert(apart);
}

int main(int count, char **words) {
  interleavedRowsAreSeparated();
  int *a[ROWS], *spare = calloc(N, sizeof(int));
  for (int i = 0; i < ROWS; i++)
    a[i] = calloc(N, sizeof(int));
#pragma acc enter data copyin(a[0 : ROWS][0 : N])
  addRowNumber(a);
  addRowNumber(a);
  assert(a[4][6] == 0);

  int *row = a[1];
  a[1] = a[2], a[2] = row;
  addRowNumber(a);
#pragma acc update self(a[0 : ROWS][0 : N])
  assert(a[1][0] == 5 && a[2][0] == 4 && a[4][6] == 12);

  a[3] = spare;
  if (count > 1) {
#pragma acc serial present(a[0 : ROWS][0 : N])
    a[3][0] = 1;
  }
  addRowNumber(a);
  assert(spare[6] == 3 && a[4][6] == 12);
}
