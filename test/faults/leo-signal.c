// A result is read before its signal is waited for.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  char done;
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma offload target(mic : 0) inout(a : length(n)) signal(&done)
  for (int i = 0; i < n; i++)
    a[i] *= 2;
#if !FAULT
#pragma offload_wait target(mic : 0) wait(&done)
#endif
  // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'a' is read before the transfer that fills it has been waited for [-Woffload-missing-wait]
  // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'a' before waiting for the transfer that fills it
  return a[5] != 10;
}
