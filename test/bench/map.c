#include "bench.h"
#include <string.h>

int main(void) {
  long n = (128 << 20) / sizeof(double);
  double *a = numbers(n, 1), sum = 0;
#if ACC
  TIME(8, 1) {
#pragma acc serial copyin(a[0 : n]) copy(sum)
    sum += a[n - 1];
  }
#elif TARGET
  TIME(8, 1) {
#pragma omp target map(to : a[0 : n]) map(sum)
    sum += a[n - 1];
  }
#else
  double *volatile copy = numbers(n, 2);
  TIME(8, 1) {
    memcpy(copy, a, n * sizeof *a);
    sum += copy[n - 1];
  }
#endif
  return report(sum);
}
