// The size that malloc was given serves as a length.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

int main(void) {
  int n = 100;
  size_t size = n * sizeof(double);
  double *a = (double *)malloc(size);
#if FAULT
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: the length of 'a' is in bytes, so 8 times too much is copied [-Woffload-length-in-bytes]
#pragma offload target(mic : 0) out(a : length(size))
#else
#pragma offload target(mic : 0) out(a : length(n))
#endif
  for (int i = 0; i < n; i++)
    a[i] = 1;
  return a[5] != 1;
}
