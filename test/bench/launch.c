#include "bench.h"

int main(void) {
  int n = 1024;
  double *a = numbers(n, 1), *b = numbers(n, 2);
#if ACC
#pragma acc data copy(a[0 : n], b[0 : n])
#else
#pragma omp target data map(a[0 : n], b[0 : n])
#endif
  {
    TIME(20, 5000) {
#if ACC
#pragma acc serial present(a[0 : n], b[0 : n])
#else
#pragma omp target map(alloc : a[0 : n], b[0 : n])
#endif
      a[0] += b[1];
    }
  }
  return report(a[0]);
}
