// A result is only copied in.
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
#pragma acc parallel loop copyin(a[0 : n])
#else
#pragma acc parallel loop copy(a[0 : n])
#endif
  for (int i = 0; i < n; i++)
    a[i] *= 2;
  // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the host reads 'a', but the device's result was never copied back [-Woffload-lost-result]
  // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'a', but the device's result was never copied back
  return a[5] != 10;
}
