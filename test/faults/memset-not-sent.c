// The host clears an array that the device already has.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>
#include <string.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double sum = 0;
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc enter data copyin(a[0 : n])
  memset(a, 0, n * sizeof(double));
#if !FAULT
#pragma acc update device(a[0 : n])
#endif
#pragma acc parallel loop present(a[0 : n]) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a', which the host has changed since
    sum += a[i];
  return sum != 0;
}
