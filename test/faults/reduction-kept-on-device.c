// A residual stays on the device while the host tests it.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double sum = 0, seen;
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc data copyin(a[0 : n]) copy(sum)
  {
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += a[i];
#if !FAULT
#pragma acc update self(sum)
#endif
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the host reads 'sum', but the device's result was never copied back [-Woffload-lost-result]
    // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'sum', which the device has changed since
    seen = sum;
  }
  return seen != 4950;
}
