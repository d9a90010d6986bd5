/* For the times to start and to compile. */
#include <stdio.h>

int main(void) {
  static double a[1000];
  double sum = 0;
#if ACC
#pragma acc parallel loop copyout(a) reduction(+ : sum)
#elif TARGET
#pragma omp target teams distribute parallel for map(from : a)                 \
    reduction(+ : sum)
#endif
  for (int i = 0; i < 1000; i++) {
    a[i] = i * 0.5;
    sum += a[i];
  }
  printf("%g\n", sum + a[999]);
}
