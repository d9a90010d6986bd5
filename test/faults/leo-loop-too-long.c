// A loop runs up to and including the length.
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
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma offload target(mic : 0) in(a : length(n))
#if FAULT
  for (int i = 0; i <= n; i++)
#else
  for (int i = 0; i < n; i++)
#endif
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'a[i]' goes past the end of the part of 'a' that is on the device [-Woffload-out-of-bounds]
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a' just past the end
    sum += a[i];
  return sum != 4950;
}
