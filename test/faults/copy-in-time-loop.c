// Each time step copies the grid there and back.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
#if !FAULT
#pragma acc data copy(a[0 : n])
#endif
  for (int t = 0; t < 10; t++) {
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: 'a' is copied on every trip of a loop in which the host never touches it [-Woffload-repeated-transfer]
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 0; i < n; i++)
      a[i] += 1;
  }
  return a[5] != 15;
}
