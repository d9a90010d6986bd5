// The host looks at a result before the data region ends.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double seen;
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc data copy(a[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] *= 2;
#if !FAULT
#pragma acc update self(a[5 : 1])
#endif
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the host reads 'a', but the device's result was never copied back [-Woffload-lost-result]
    // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'a', which the device has changed since
    seen = a[5];
  }
  return seen != 10;
}
