// Vector lanes share a maximum.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
#pragma acc parallel loop gang copyin(a[0 : n]) copyout(b[0 : 10])
  for (int i = 0; i < 10; i++) {
    double most = 0;
#if FAULT
#pragma acc loop vector
#else
#pragma acc loop vector reduction(max : most)
#endif
    for (int j = 0; j < 10; j++)
      if (a[10 * i + j] > most)
        // LINT: :[[@LINE+1]]:{{[0-9]+}}: error: parallel iterations all update 'most', and no clause says that it is a reduction [-Woffload-missing-reduction]
        most = a[10 * i + j];
    b[i] = most;
  }
  return b[1] != 19;
}
