// clang-format off
#include "revised.h"
double total(double *a, double *b, int n) {
  b[0:n] = a[0:n] * 2;
  bool x = a > 0;
  double sum = 0;
  Derived<double>().send(b, n);
#pragma acc parallel loop copyin(a[0:n])
  for (int i = 0; i < n; i++) { (void)x; sum += a[i]; }
  return sum;
}
