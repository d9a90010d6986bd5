// Only half of an array is sent.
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
#pragma acc data create(a[0 : n])
  {
#if FAULT
#pragma acc update device(a[0 : n / 2])
#else
#pragma acc update device(a[0 : n])
#endif
#pragma acc parallel loop copyout(b[0 : n])
    for (int i = 0; i < n; i++)
      // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a', which was never sent or written there
      b[i] = a[i];
  }
  return b[99] != 99;
}
