// What has no faithful translation is reported at its line.
// RUN: not %offloadcc --migrate %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not=error:
// clang-format off
#include <offload.h>
#include <openacc.h>

void guarded(int *a, const int *mask, int n) {
  // CHECK: declined.c:[[#@LINE+2]]: error: not migrated: how much of 'a' the region uses depends on its data
  // CHECK-NEXT: note: list it in a clause, as 'copy(a[0:count])'
#pragma acc parallel loop
  for (int i = 0; i < n; ++i)
    if (mask[i])
      a[i] = 0;
}

int countsGangs(void) {
  int gangs = 0;
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: the result depends on the number of gangs
#pragma acc parallel num_gangs(37) reduction(+ : gangs)
  gangs++;
  return gangs;
}

void pointers(int (*f)(int), int *a, int *scratch, int n) {
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: 'f' points at a function of the host's
#pragma acc serial copy(a[0:1])
  a[0] = f(1);
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP cannot make the section 'scratch[0:n]' private
#pragma acc parallel loop private(scratch[0:n]) copy(a[0:n])
  for (int i = 0; i < n; ++i)
    a[i] = scratch[0] = i;
  int *inside = a + 1;
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: 'inside' and 'a' may both lead into 'a'
#pragma acc serial copy(a[0:n])
  inside[0] = a[0];
}

void attachedTooEarly(int n) {
  static struct { int *cells; } field;
#pragma acc enter data copyin(field.cells[0:n])
#pragma acc enter data copyin(field)
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP would not attach 'field.cells'
#pragma acc serial
  field.cells[0] = 1;
}

void leo(int *p, int *q, int n) {
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: the region adds to 'p', which is not sent
#pragma offload target(mic) out(p : length(n))
  p[0] += 1;
#pragma offload_transfer target(mic) in(p : length(n) free_if(0))
  p = q;
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: the device's 'p' may differ from the host's
#pragma offload target(mic) nocopy(p)
  p[0] = 1;
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP takes several directives for this one, and 'n++' may differ
#pragma offload target(mic) inout(q : length(n++) free_if(0))
  q[0] = 1;
}

// CHECK: declined.c:[[#@LINE+1]]: error: not migrated: a macro cannot differ between OpenMP's host and device
#ifdef __MIC__
#define THREADS 240
#endif

// CHECK: declined.c:[[#@LINE+1]]: error: not migrated: 'acc_get_cuda_stream' has no translation
void *stream(void) { return acc_get_cuda_stream(1); }

// CHECK: declined.c:[[#@LINE+1]]: error: not migrated: nothing uses this macro
#define UNUSED _Pragma("acc kernels")

#ifdef WITH_LIBRARY
#include <no-such-library.h>
void broken(void) {
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: this is in a branch that could not be compiled
#pragma acc wait
}
#endif

#define teams 4
void keywordIsMacro(int *a) {
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: the macro 'teams' would replace that word of OpenMP's
#pragma acc parallel loop copy(a[0:teams])
  for (int i = 0; i < teams; ++i)
    a[i] = i;
}

int fesetround(int);
// CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP's devices do not share the host's rounding mode
void roundsUp(int mode) { fesetround(mode); }
