// A time step in a struct changes after the struct was sent.
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

struct step {
  double dt;
};

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  struct step s = {1};
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc data copy(a[0 : n]) copyin(s)
  for (int t = 1; t <= 3; t++) {
    s.dt = t;
#if !FAULT
#pragma acc update device(s)
#endif
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 's->dt', which the host has changed since
      a[i] += s.dt;
  }
  return a[0] != 6;
}
