// Data that was entered twice is exited once.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc enter data copyin(a[0 : n])
#pragma acc enter data copyin(a[0 : n])
#pragma acc parallel loop present(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] *= 2;
#if FAULT
#pragma acc exit data copyout(a[0 : n])
#else
#pragma acc exit data copyout(a[0 : n]) finalize
#endif
  // RAN-DAG: :[[@LINE+2]]: offload check: the host reads 'a', which the device has changed since
  // RAN-DAG: note: this copied nothing back, since another reference kept it on the device
  return a[5] != 10;
}
