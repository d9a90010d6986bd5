// A stencil reads before its section.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc parallel loop copyin(a[1 : n - 1]) copyout(b[1 : n - 1])
#else
#pragma acc parallel loop copyin(a[0 : n]) copyout(b[1 : n - 1])
#endif
  for (int i = 1; i < n; i++)
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'a[i - 1]' goes before the start of the part of 'a' that is on the device [-Woffload-out-of-bounds]
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a' 8 bytes before the start
    b[i] = a[i] - a[i - 1];
  return b[1] != 1;
}
