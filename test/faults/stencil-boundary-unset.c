// The second grid of a stencil never gets its boundary.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc data copy(a[0 : n]) create(b[0 : n])
#else
#pragma acc data copy(a[0 : n]) copyin(b[0 : n])
#endif
  {
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
      b[i] = (a[i - 1] + a[i + 1]) / 2;
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
      // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'b', which was never sent or written there
      a[i] = (b[i - 1] + b[i + 1]) / 2;
  }
  return a[5] != 5;
}
