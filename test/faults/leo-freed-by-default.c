// free_if is left at its default, and the buffer is used again.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double sum = 0;
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma offload_transfer target(mic : 0) in(a : length(n))
#else
#pragma offload_transfer target(mic : 0) in(a : length(n) free_if(0))
#endif
#pragma offload target(mic : 0) nocopy(a)
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a' after its device memory was freed
    sum += a[i];
  return sum != 4950;
}
