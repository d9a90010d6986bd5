// A section is written as [start:end].
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
#if FAULT
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: the section ends 1 element past the end of 'a' [-Woffload-out-of-bounds]
#pragma acc parallel loop copy(a[1 : n])
#else
#pragma acc parallel loop copy(a[1 : n - 1])
#endif
  for (int i = 1; i < n; i++)
    a[i] = 0;
  return a[5] != 0;
}
