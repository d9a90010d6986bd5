#include <stdio.h>

void double_in_fortran(float *a, int n);

int main(void) {
  float a[4] = {1, 2, 3, 4};
#pragma acc data copy(a)
  {
    a[3] = -1;
    double_in_fortran(a, 4);
  }
  printf("mixed %g\n", a[3]);
}
