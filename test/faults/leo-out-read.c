// A region scales an array that is only returned.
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
#pragma offload target(mic : 0) out(a : length(n))
#else
#pragma offload target(mic : 0) inout(a : length(n))
#endif
  for (int i = 0; i < n; i++)
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the device reads 'a' before anything has been sent or written there [-Woffload-uninitialized]
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a', which was never sent or written there
    a[i] = 2 * a[i];
  return a[5] != 10;
}
