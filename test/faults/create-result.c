// A result is created, and read by a function of the host's.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

static double total(const double *x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'b', but the device's result was never copied back
    sum += x[i];
  return sum;
}

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc data copyin(a[0 : n]) create(b[0 : n])
#else
#pragma acc data copyin(a[0 : n]) copyout(b[0 : n])
#endif
#pragma acc kernels
  for (int i = 0; i < n; i++)
    b[i] = a[i] + 1;
  // LINT: :[[@LINE+1]]:{{[0-9]+}}: error: the host reads 'b', but the device's result was never copied back [-Woffload-lost-result]
  return total(b, n) != 5050;
}
