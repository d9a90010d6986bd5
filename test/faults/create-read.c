// An input is created instead of copied in.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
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
#pragma acc data create(a[0 : n]) copyout(b[0 : n])
#else
#pragma acc data copyin(a[0 : n]) copyout(b[0 : n])
#endif
  {
#pragma acc kernels
    for (int i = 0; i < n; i++)
      // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the device reads 'a' before anything has been sent or written there [-Woffload-uninitialized]
      // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a', which was never sent or written there
      b[i] = 2 * a[i];
  }
  return b[5] != 10;
}
