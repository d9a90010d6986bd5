// What lies outside a section is zero under offloadcc, and anything in OpenMP.
// RUN: not %offloadcc --migrate %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not=error:
// clang-format off

int total(int *p) {
  int sum = 0;
#pragma offload target(mic) in(p : length(6))
  for (int i = 0; i < 6; ++i)
    sum += p[i];
  // CHECK: outside.c:[[#@LINE+2]]: error: not migrated: 'p[i]' goes past the end of the part of 'p'
  // CHECK-NEXT: note: widen 'p', or narrow the loop
#pragma offload target(mic) in(p : length(4))
  for (int i = 0; i < 6; ++i)
    sum += p[i];
  return sum;
}
