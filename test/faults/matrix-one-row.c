// A flat matrix is given the length of one side.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  int rows = 10, columns = 10;
#if FAULT
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc parallel loop copy(a[0 : rows])
#else
#pragma acc parallel loop copy(a[0 : rows * columns])
#endif
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'a[i * columns + j]' goes past the end of the part of 'a' that is on the device [-Woffload-out-of-bounds]
      // RAN-DAG: :[[@LINE+1]]: offload check: the device writes 'a' {{just|[0-9]+ bytes}} past the end
      a[i * columns + j] = 1;
  return a[99] != 1;
}
