// The section ends one element early.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc parallel loop copy(a[0 : n - 1])
#else
#pragma acc parallel loop copy(a[0 : n])
#endif
  for (int i = 0; i < n; i++)
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'a[i]' goes past the end of the part of 'a' that is on the device [-Woffload-out-of-bounds]
    // RAN-DAG: :[[@LINE+1]]: offload check: the device writes 'a' just past the end
    a[i] = 1;
  return a[99] != 1;
}
