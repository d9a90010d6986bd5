// The host changes an array inside its data region.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc data copyin(a[0 : n]) copyout(b[0 : n])
  {
    a[5] = -1;
#if !FAULT
#pragma acc update device(a[5 : 1])
#endif
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a', which the host has changed since
      b[i] = a[i];
  }
  return b[5] != -1;
}
