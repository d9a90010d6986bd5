// The threads of a region share a sum.
// REDEFINE: %{cc} = %offloadcc -fopenmp
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double sum = 0;
#pragma offload target(mic : 0) in(a : length(n))
#if FAULT
#pragma omp parallel for
#else
#pragma omp parallel for reduction(+ : sum)
#endif
  for (int i = 0; i < n; i++)
    // LINT: :[[@LINE+1]]:{{[0-9]+}}: error: parallel iterations all update 'sum', and no clause says that it is a reduction [-Woffload-missing-reduction]
    sum += a[i];
  return sum != 4950;
}
