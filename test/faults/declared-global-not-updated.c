// A global's new value stays on the host.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

double scale = 1;
#pragma acc declare create(scale)

#pragma acc routine seq
double scaled(double x) {
  // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'scale', which the host has changed since
  return scale * x;
}

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  scale = 3;
#if !FAULT
#pragma acc update device(scale)
#endif
#pragma acc parallel loop copy(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = scaled(a[i]);
  return a[5] != 15;
}
