// A sum has no reduction clause.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double sum = 0;
#if FAULT
#pragma acc parallel loop copyin(a[0 : n])
#else
#pragma acc parallel loop copyin(a[0 : n]) reduction(+ : sum)
#endif
  for (int i = 0; i < n; i++)
    // LINT: :[[@LINE+1]]:{{[0-9]+}}: error: parallel iterations all update 'sum', and no clause says that it is a reduction [-Woffload-missing-reduction]
    sum += a[i];
  return sum != 4950;
}
