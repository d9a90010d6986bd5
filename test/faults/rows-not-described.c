// A table of rows is copied as pointers.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

typedef double *row;

int main(void) {
  int n = 4;
  row *a = (row *)malloc(n * sizeof(row));
  for (int i = 0; i < n; i++)
    a[i] = (row)calloc(n, sizeof(double));
#if FAULT
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: the elements of 'a' are pointers, which the device cannot follow [-Woffload-pointer-array]
#pragma acc parallel loop copy(a[0 : n])
#else
#pragma acc parallel loop copy(a[0 : n][0 : n])
#endif
  for (int i = 0; i < n; i++)
    a[i][i] = 1;
  return a[2][2] != 1;
}
