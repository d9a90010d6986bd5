// Mappings that would end at another time in OpenMP, or lose a change.
// RUN: not %offloadcc --migrate %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not=error:
// clang-format off
#include <openacc.h>

static void release(int *a) {
  // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP would also end the mapping of 'a' that a data construct around this holds
#pragma acc exit data delete(a[0:4]) finalize
}

void exits(int *a, int *b, int *c) {
#pragma acc data copy(a[0:4], b[0:4], c[0:4])
  {
    release(a);
    // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP would also end the mapping of 'b'
    acc_copyout(b, 4 * sizeof *b);
#pragma acc enter data copyin(c[0:4])
#pragma acc exit data copyout(c[0:4])
  }
}

static void finish(void) { acc_shutdown(acc_device_default); }

void restarts(int *a) {
  // CHECK: [[#@LINE+1]]: error: not migrated: this shutdown drops the data that has entered
  finish();
#pragma acc serial copy(a[0:1])
  a[0] = 1;
  finish();
}

void pieces(int *a, int n) {
  for (int first = 0; first < 2 * n; first += n) {
#pragma acc enter data copyin(a[first:n])
  }
#pragma acc update self(a[0:n])
  // CHECK: [[#@LINE+1]]: error: not migrated: 'a[0:2 * n]' may be mapped in several sections
#pragma acc update self(a[0:2 * n])
}

struct Grids {
  int *now, *next;
};

void swaps(struct Grids g, int *spare) {
#pragma acc data copy(g, g.now[0:4], spare[0:4])
  // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP would undo this change of 'now'
  g.now = spare;
}

void tidy(int **a);

void cleansUp(int *a) {
  // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP has no mapping that ends wherever a block is left
#pragma acc declare copy(a[0:4])
  __attribute__((cleanup(tidy))) int *last = a;
}

struct Table { int **rows; };

void movesUnseen(struct Table *t, struct Table *other, int **spare) {
  other->rows = spare;
  // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP takes several directives for this one, and 't->rows' may differ
#pragma acc data copy(t->rows[0:4][0:4])
  tidy(spare);
}

void clears(struct Grids *g) {
#pragma acc exit data delete(g->next[0:4])
  // CHECK: [[#@LINE+1]]: error: not migrated: OpenMP would undo this change of 'next'
  g->next = 0;
#pragma acc update device(g[0:1])
}
