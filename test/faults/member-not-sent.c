// A struct is copied without its array.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

struct vector {
  int n;
  double *values;
};

int main(void) {
  struct vector v = {100, (double *)calloc(100, sizeof(double))};
#if FAULT
#pragma acc parallel loop copy(v)
#else
#pragma acc parallel loop copyin(v) copy(v.values[0 : v.n])
#endif
  for (int i = 0; i < v.n; i++)
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the device follows 'v.values', but what it points to is never sent [-Woffload-unsent-member]
    // RAN-DAG: :[[@LINE+1]]: offload check: the device writes through 'v.values', which points to the host's memory
    v.values[i] = 1;
  return v.values[5] != 1;
}
