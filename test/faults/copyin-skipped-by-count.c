// A copyin does nothing, because the array is present.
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
#pragma acc enter data copyin(a[0 : n])
  a[5] = -1;
#if !FAULT
#pragma acc update device(a[0 : n])
#endif
#pragma acc parallel loop copyin(a[0 : n]) copyout(b[0 : n])
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+2]]: offload check: the device reads 'a', which the host has changed since
    // RAN-DAG: note: this copied nothing, since it was present already
    b[i] = a[i];
  return b[5] != -1;
}
