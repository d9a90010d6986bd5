// What has no faithful translation is reported at its line.
// RUN: not %offloadcc --migrate %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not=error:
// clang-format off
#include <offload.h>
#include <openacc.h>

// The region changes what decides how much it uses.
void guarded(int *a, int *mask, int n) {
  // CHECK: declined.c:[[#@LINE+2]]: error: not migrated: how much of 'a' the region uses depends on its data
  // CHECK-NEXT: note: list it in a clause, as 'copy(a[0:count])'
#pragma acc serial copy(mask[0:n + 1])
  for (int i = 0; i < n; ++i)
    if (mask[i])
      a[i] = mask[i + 1] = 0;
}

#pragma acc routine gang
void sharesItsLoop(void);

int countsGangs(void) {
  int gangs = 0;
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: the result depends on the number of gangs
#pragma acc parallel num_gangs(37) reduction(+ : gangs)
  gangs++, sharesItsLoop();
  return gangs;
}

void pointers(int (*f)(int), int *a, int *scratch, int n) {
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: 'f' points at a function of the host's
#pragma acc serial copy(a[0:1])
  a[0] = f(1);
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: a jump would pass the end of an iteration's private section
#pragma acc parallel loop private(scratch[0:n]) copy(a[0:n])
  for (int i = 0; i < n; ++i) {
    if (!a[i])
      continue;
    a[i] = scratch[0] = i;
  }
}

void waitsForHost(volatile int *flag) {
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: this queued region may wait for the host
#pragma acc serial present(flag[0:1]) async
  while (!*flag) {}
#pragma acc serial present(flag[0:1])
  while (!*flag) {}
}

static void scatter(int *to, const int *from, const int *at) {
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: 'to' may lead into the same array as 'from'
#pragma acc serial copyin(at[0:4])
  for (int i = 0; i < 4; ++i)
    to[at[i]] = from[i];
}
void inPlace(int *a, const int *at) { scatter(a, a, at); }

void basedOnRestricted(int *restrict a) {
  int *second = a + 1;
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: Clang would take 'second' to lie apart
#pragma acc serial copy(a[0:2])
  a[1] = 1, a[0] = *second;
}

void inPieces(int *cells, const int *wanted) {
  struct Pieces { int *cells; } pieces = {cells};
#pragma acc enter data copyin(cells[4:4])
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: 'pieces.cells' may be mapped in several sections
#pragma acc serial copyin(wanted[0:8])
  for (int i = 4; i < 8; ++i)
    if (wanted[i])
      pieces.cells[i] = 1;
}

void mappedByAnotherName(int *cells) {
  struct Column { int *cells; } column;
  column.cells = cells;
#pragma acc enter data copyin(cells[0:1], column)
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP would not attach 'column.cells'
#pragma acc serial present(column.cells[0:1])
  column.cells[0] = 1;
}

void mappedByRoutine(int n) {
  struct Row { int *cells; } row = {0};
  acc_copyin(&row, sizeof row);
  acc_copyin(row.cells, n);
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP would not attach 'row.cells'
#pragma acc serial
  row.cells[0] = 1;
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
#pragma offload_transfer target(mic) in(p : length(n) free_if(0))
  p = q;
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: the device's 'p' may differ from the host's
#pragma offload target(mic) nocopy(p)
  p[0] = 1;
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP takes several directives for this one, and 'q' may differ
#pragma offload target(mic) inout(q : length(n) alloc_if(0))
  *q++ = 1;
}

void twoCopies(void) {
  int kept[2] = {0}, *inside = kept;
#pragma offload_transfer target(mic) in(kept)
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: the device keeps its own 'kept', and 'inside' would have another copy
#pragma offload target(mic) in(inside : length(1))
  *inside = 1;
#pragma offload_transfer target(mic) out(kept)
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

int fork(void), execl(const char *, const char *, ...);
int pthread_sigmask(int, const void *, void *), sigwait(const void *, int *);
void pthread_exit(void *);

void runsAnotherProgram(void) {
  if (!fork())
    execl("other", "other", (char *)0);
}

void *endsItsOwnThread(void *result) { pthread_exit(result); }

int main(void) {
  int signals[32] = {0}, taken;
  pthread_sigmask(0, signals, 0);
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: the child of a 'fork' may reach a directive
  if (!fork())
    countsGangs();
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP's threads may have started already
  pthread_sigmask(0, signals, 0);
  sigwait(signals, &taken);
  // CHECK: declined.c:[[#@LINE+1]]: error: not migrated: OpenMP's threads would keep the process alive
  pthread_exit(0);
}
