// One of several host threads forgets its update.
// REDEFINE: %{cc} = %offloadcc -fopenmp
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

static int work(double *a, int n, int fetch) {
  int wrong;
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc data copy(a[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] = i;
#pragma acc update self(a[0 : n]) if (fetch)
    // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'a', which the device has changed since
    wrong = a[5] != 5;
  }
  return wrong;
}

int main(void) {
  static double rows[4][100];
  int wrong = 0;
#pragma omp parallel for num_threads(4) reduction(+ : wrong)
  for (int t = 0; t < 4; t++)
    wrong += work(rows[t], 100, !FAULT || t != 2);
  return wrong;
}
