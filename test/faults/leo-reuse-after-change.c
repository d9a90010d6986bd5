// A kept buffer is reused after the host has changed its data.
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
#pragma offload_transfer target(mic : 0) in(a : length(n) free_if(0))
  a[5] = -1;
#if FAULT
#pragma offload target(mic : 0) in(a : length(0) alloc_if(0))out(b : length(n))
#else
#pragma offload target(mic : 0) in(a : length(n) alloc_if(0))out(b : length(n))
#endif
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a', which the host has changed since
    b[i] = a[i];
  return b[5] != -1;
}
