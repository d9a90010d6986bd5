// Copies that a host loop repeats with no clause, or through a call.
// RUN: %offloadcc --lint -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
#include <stdlib.h>

double grid[64][64], source[64][64];

void implicit(void) {
  for (int t = 0; t < 100; t++) {
    source[1][1] = t;
#pragma acc kernels
    for (int i = 0; i < 64; i++)
      for (int j = 0; j < 64; j++)
        grid[i][j] += source[i][j]; // expected-warning {{'grid' is copied on}}
  }
}

static void step(double *a, double *b, int n) {
// expected-warning@+1 {{'a' is copied on every trip}}
#pragma acc parallel loop copy(a[0 : n]) copyin(b[0 : n])
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

void through_a_call(int n) {
  double *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b);
  for (int t = 0; t < 100; t++) {
    b[0] = t;
    step(a, b, n);
  }
}
