// A member's array leaves the device while the struct still points at it.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

struct vector {
  int n;
  double *values;
};

int main(void) {
  struct vector v = {100, (double *)calloc(100, sizeof(double))};
  double sum = 1, *values = v.values;
#pragma acc enter data copyin(v, v.values[0 : v.n])
#if FAULT
#pragma acc exit data delete(values[0 : v.n])
#else
  (void)values;
#endif
#pragma acc parallel loop present(v) reduction(+ : sum)
  for (int i = 0; i < v.n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'v.values' after its device memory was freed
    sum += v.values[i];
  return sum != 1;
}
