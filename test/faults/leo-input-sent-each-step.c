// Each step sends the same input.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double sum = 0;
#if !FAULT
#pragma offload_transfer target(mic : 0) in(a : length(n) free_if(0))
#endif
  for (int t = 0; t < 10; t++) {
#if FAULT
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: 'a' is copied on every trip of a loop in which the host never touches it [-Woffload-repeated-transfer]
#pragma offload target(mic : 0) in(a : length(n))
#else
#pragma offload target(mic : 0) nocopy(a)
#endif
    for (int i = 0; i < n; i++)
      sum += a[i];
  }
  return sum != 49500;
}
