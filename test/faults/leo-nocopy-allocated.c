// A buffer is allocated, and taken to have been sent.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma offload_transfer target(mic : 0)                                       \
    nocopy(a : length(n) alloc_if(1) free_if(0))
#else
#pragma offload_transfer target(mic : 0)                                       \
    in(a : length(n) alloc_if(1) free_if(0))
#endif
#pragma offload target(mic : 0) in(a : length(0) alloc_if(0))out(b : length(n))
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a', which was never sent or written there
    b[i] = a[i];
  return b[5] != 5;
}
