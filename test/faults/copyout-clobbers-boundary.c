// Copying out all of an array spoils the part that no loop wrote.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc parallel loop copyout(a[0 : n])
#else
#pragma acc parallel loop copy(a[0 : n])
#endif
  for (int i = 0; i < n - 1; i++)
    a[i] = 1;
  // RAN-DAG: :[[@LINE+1]]: offload check: the host reads a part of 'a' that was copied back but never written on the device
  return a[n - 1] != 99;
}
