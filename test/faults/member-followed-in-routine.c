// A routine follows a member that only the host has.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

struct vector {
  int n;
  double *values;
};

#pragma acc routine seq
static double at(const struct vector *v, int i) {
  // RAN-DAG: :[[@LINE+1]]: offload check: the device reads through 'v.values', which points to the host's memory
  return v->values[i];
}

int main(void) {
  struct vector v = {100, (double *)calloc(100, sizeof(double))};
  double sum = 1;
#if FAULT
#pragma acc parallel loop copyin(v) reduction(+ : sum)
#else
#pragma acc parallel loop copyin(v, v.values[0 : v.n]) reduction(+ : sum)
#endif
  for (int i = 0; i < v.n; i++)
    sum += at(&v, i);
  return sum != 1;
}
