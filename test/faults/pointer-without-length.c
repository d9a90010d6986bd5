// A pointer is copied with no length.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
#if FAULT
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: cannot tell how many elements of 'a' to copy [-Woffload-unknown-length]
#pragma acc parallel loop copy(a)
#else
#pragma acc parallel loop copy(a[0 : n])
#endif
  for (int i = 0; i < n; i++)
    a[i] = 1;
  return a[5] != 1;
}
