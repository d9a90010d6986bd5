// An asynchronous sum is read at once.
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
#pragma acc parallel loop copyin(a[0 : n]) reduction(+ : sum) async
  for (int i = 0; i < n; i++)
    sum += a[i];
#if !FAULT
#pragma acc wait
#endif
  // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'sum' is read before the transfer that fills it has been waited for [-Woffload-missing-wait]
  // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'sum' before waiting for the transfer that fills it
  return sum != 4950;
}
