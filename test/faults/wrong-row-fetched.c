// The halo that is fetched is not the one that is read.
// RUN: %{twin-is-clean}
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
      a[i] += 1;
#if FAULT
#pragma acc update self(a[0 : 10])
#else
#pragma acc update self(a[n - 10 : 10])
#endif
    // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'a', which the device has changed since
    seen = a[n - 1];
  }
  return seen != 100;
}
