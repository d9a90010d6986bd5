// RUN: %offloadcc -Wall -Werror -O2 -fopenmp %s -o %t && %t
// RUN: %offloadcc -O2 -mavx2 -S -emit-llvm %s -o - | FileCheck %s
// clang-format off
#include <assert.h>

// Only the hint says that the reads miss the writes.
// CHECK-LABEL: define {{.*}}@gather(
// CHECK: store <{{[0-9]+}} x float>
void gather(float *to, const float *from, const int *at, int n) {
#pragma ivdep
  for (int i = 0; i < n; ++i)
    to[i] = from[at[i]] * 2;
}

// CHECK-LABEL: define {{.*}}@total(
// CHECK: fadd {{.*}}<{{[0-9]+}} x float>
float total(const float *x, int n) {
  float sum = 0;
#pragma simd reduction(+ : sum) vectorlengthfor(float)
  for (int i = 0; i < n; ++i)
    sum += x[i];
  return sum;
}

// CHECK-LABEL: define {{.*}}@scalar(
// CHECK-NOT: x float>
void scalar(float *x, int n) {
#pragma novector
  for (int i = 0; i < n; ++i)
    x[i] *= 3;
}

// CHECK-LABEL: define {{.*}}@main(
int main(void) {
  float x[64] = {1}, y[64];
  int n = 64;
#pragma offload target(mic)
  {
    // icc heeds a dependence that it can prove.
#pragma ivdep
#pragma vector always
    for (int i = 1; i < n; ++i)
      x[i] = x[i - 1] + 1;
#pragma omp parallel for
#pragma simd
    for (int i = 0; i < n; ++i)
      y[i] = x[i];
  }
  assert(total(y, n) == 64 * 65 / 2);
}
