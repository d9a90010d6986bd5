// A result goes in, and does not come out.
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
#pragma offload target(mic : 0) in(a : length(n))
#else
#pragma offload target(mic : 0) inout(a : length(n))
#endif
  for (int i = 0; i < n; i++)
    a[i] *= 2;
  // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the host reads 'a', but the device's result was never copied back [-Woffload-lost-result]
  // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'a', but the device's result was never copied back
  return a[5] != 10;
}
