// An object with virtual functions is copied, and called.
// REDEFINE: %{cc} = %offloadcxx
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

struct Shape {
#if FAULT
  virtual double area(double x) const { return x * x; }
#else
  double area(double x) const { return x * x; }
#endif
};

int main() {
  int n = 100;
  double *a = (double *)malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    a[i] = i;
  Shape shape, *s = &shape;
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: 's' is copied byte for byte, but its virtual functions are the host's [-Woffload-not-copyable]
#pragma acc parallel loop copyin(s[0 : 1]) copy(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = s->area(i);
  return a[5] != 25;
}
