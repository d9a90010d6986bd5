// A device address outlives its mapping.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <openacc.h>
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc enter data copyin(a[0 : n])
  double *there = (double *)acc_deviceptr(a);
#if FAULT
#pragma acc exit data delete(a[0 : n])
#endif
#pragma acc parallel loop deviceptr(there) copyout(b[0 : n])
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a' after its device memory was freed
    b[i] = there[i];
  return b[5] != 5;
}
