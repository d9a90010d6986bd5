// Of two transfers, the other one is waited for.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  double *b = (double *)calloc(n, sizeof(double));
  char first, second;
#pragma offload_transfer target(mic : 0) in(a, b : length(n) free_if(0))
#pragma offload target(mic : 0) nocopy(a, b)
  for (int i = 0; i < n; i++)
    a[i] = b[i] = 7;
#pragma offload_transfer target(mic : 0) out(a : length(n) alloc_if(0))        \
    signal(&first)
#pragma offload_transfer target(mic : 0) out(b : length(n) alloc_if(0))        \
    signal(&second)
#if FAULT
#pragma offload_wait target(mic : 0) wait(&first)
#else
#pragma offload_wait target(mic : 0) wait(&second)
#endif
  // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'b' is read before the transfer that fills it has been waited for [-Woffload-missing-wait]
  // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'b' before waiting for the transfer that fills it
  return b[5] != 7;
}
