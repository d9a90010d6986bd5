// A function's copyout does nothing, because its caller holds the array.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

static void twice(double *x, int n) {
#pragma acc parallel loop copy(x[0 : n])
  for (int i = 0; i < n; i++)
    x[i] *= 2;
}

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc enter data copyin(a[0 : n])
  twice(a, n);
#if FAULT
#pragma acc exit data delete(a[0 : n])
#else
#pragma acc exit data copyout(a[0 : n])
#endif
  // RAN-DAG: :[[@LINE+2]]: offload check: the host reads 'a', but the device's result was never copied back
  // RAN-DAG: note: this copied nothing back, since another reference kept it on the device
  return a[5] != 10;
}
