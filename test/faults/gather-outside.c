// An index table leads outside the section.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
  int from[100];
  for (int i = 0; i < n; i++)
    from[i] = n - 1 - i;
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc parallel loop copyin(a[0 : n / 2], from) copyout(b[0 : n])
#else
#pragma acc parallel loop copyin(a[0 : n], from) copyout(b[0 : n])
#endif
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'a' {{just|[0-9]+ bytes}} past the end
    b[i] = a[from[i]];
  return b[0] != 99;
}
