// A struct is sent without its array.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

struct vector {
  int n;
  double *values;
};

int main(void) {
  struct vector v = {100, (double *)calloc(100, sizeof(double))};
#if FAULT
#pragma offload target(mic : 0) in(v)
#else
#pragma offload target(mic : 0) in(v)inout(v.values : length(v.n))
#endif
  for (int i = 0; i < v.n; i++)
    // LINT: :[[@LINE+1]]:{{[0-9]+}}: error: the device follows 'v.values', but what it points to is never sent [-Woffload-unsent-member]
    v.values[i] = 1;
  return v.values[5] != 1;
}
