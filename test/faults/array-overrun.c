// A loop leaves a declared array.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>

int main(void) {
  double a[64] = {0};
#pragma acc parallel loop
#if FAULT
  for (int i = 0; i <= 64; i++)
#else
  for (int i = 0; i < 64; i++)
#endif
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: 'a[i]' goes past the end of 'a' [-Woffload-out-of-bounds]
    // RAN-DAG: :[[@LINE+1]]: offload check: the device writes 'a' just past the end
    a[i] = 1;
  return a[5] != 1;
}
