// A library fills an array that the device already has.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdio.h>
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
    sscanf("2.5", "%lf", a);
#if !FAULT
#pragma acc update device(a[0 : n])
#endif
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a', which the host has changed since
      b[i] = a[i];
  }
  return b[0] != 2.5;
}
