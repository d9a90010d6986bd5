// The wait names another queue.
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
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++)
      a[i] *= 2;
#pragma acc update self(a[0 : n]) async(1)
#if FAULT
#pragma acc wait(2)
#else
#pragma acc wait(1)
#endif
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'a' is read before the transfer that fills it has been waited for [-Woffload-missing-wait]
    // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'a' before waiting for the transfer that fills it
    seen = a[5];
  }
  return seen != 10;
}
