// RUN: %offloadcc --check -O2 -w %s -o %t && %t 2>&1 | count 0
// RUN: env OFFLOADCC_WASTE=1 %t 2> %t.log
// RUN: FileCheck %s < %t.log && count 9 < %t.log
#include <assert.h>

enum { N = 1000 };
// CHECK: offload waste: 76000 of 144000 bytes were moved for nothing
// CHECK-NEXT: Directive Variable To Moved Wasted Use instead
static double x[N], y[N], z[N];

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i;
  // CHECK-DAG: :[[@LINE+2]] x host 8000 8000 'copyin'
  // CHECK-DAG: :[[@LINE+1]] y device 8000 8000 'copyout'
#pragma acc parallel loop copy(x, y)
  for (int i = 0; i < N; i++)
    y[i] = x[i] + 1;
  for (int i = 0; i < N; i++)
    z[i] = y[i];

  for (int step = 0; step < 3; step++) {
    // CHECK-DAG: :[[@LINE+2]] z device 24000 16000 'present', inside a data construct
    // CHECK-DAG: :[[@LINE+1]] z host 24000 16000 'present', inside a data construct
#pragma acc parallel loop copy(z)
    for (int i = 0; i < N; i++)
      z[i] += 1;
  }
  for (int i = 0; i < N; i++)
    x[i] = z[i];

#pragma acc data copyin(x)
  for (int step = 0; step < 2; step++) {
    // CHECK-DAG: :[[@LINE+1]] x device 16000 16000 no transfer
#pragma acc update device(x)
#pragma acc parallel loop copyout(y)
    for (int i = 0; i < N; i++)
      y[i] = x[i] + step;
    for (int i = 0; i < N; i++)
      z[i] = y[i];
  }

  double *p = z, *q = y, sum = 0;
  // clang-format off
  // CHECK-DAG: :[[@LINE+2]] p host 8000 8000 'in'
  // CHECK-DAG: :[[@LINE+1]] q host 8000 4000 a narrower section
#pragma offload target(mic) inout(p : length(N)) out(q : length(N))
  for (int i = 0; i < N; i++)
    q[i] = p[i];
  // clang-format on
  for (int i = 0; i < N / 2; i++)
    sum += q[i];
  assert(sum == 499 * 250 + 5 * 500);
}
