// A sum is listed as an input.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double sum = 0;
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma offload target(mic : 0) in(a : length(n))in(sum)
#else
#pragma offload target(mic : 0) in(a : length(n))inout(sum)
#endif
  for (int i = 0; i < n; i++)
    sum += a[i];
  // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the host reads 'sum', but the device's result was never copied back [-Woffload-lost-result]
  // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'sum', which the device has changed since
  return sum != 4950;
}
