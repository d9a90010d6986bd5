// A section's length is in bytes.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
#if FAULT
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: the length of 'a' is in bytes, so 8 times too much is copied [-Woffload-length-in-bytes]
#pragma acc parallel loop copy(a[0 : n * sizeof(double)])
#else
#pragma acc parallel loop copy(a[0 : n])
#endif
  for (int i = 0; i < n; i++)
    a[i] = 1;
  return a[5] != 1;
}
