// The passes of lib/Check that exist only for speed.
// RUN: %offloadcc --check -O2 -S -emit-llvm %s -o - | FileCheck %s

// One call announces the whole loop, which is then vectorised.
// CHECK-LABEL: @scale(
// CHECK-NOT:   @offloadcc_check_host_access
// CHECK:       call void @offloadcc_check_host_loop
// CHECK-NOT:   @offloadcc_check_host_access
// CHECK:       fmul <2 x double>
void scale(double *restrict to, const double *restrict from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = 3 * from[i];
}

static void twice(int *number) { *number *= 2; }

// Once twice() is inlined, the variable is purely local and has no checks.
// CHECK-LABEL: @local(
// CHECK-NOT:   {{alloca|@offloadcc_check}}
// CHECK:       ret i32
int local(int number) {
  twice(&number);
  return number;
}
