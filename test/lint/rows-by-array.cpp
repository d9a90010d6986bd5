// A clause that describes the rows of one array says nothing of another.
// RUN: not %offloadcc --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <openacc.h>
#include <stdlib.h>
#include <vector>

void oneOfTwo(double **a, double **b, int n) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: the elements of 'b' are pointers
#pragma acc parallel loop copy(a[0 : n][0 : n], b[0 : n])
  for (int i = 0; i < n; ++i)
    a[i][0] = b[i][0];
}

static int **makeRows(int n) {
  int **rows = (int **)malloc(n * sizeof *rows);
  return rows;
}

static void sendRows(int **rows, int n) {
#pragma acc enter data copyin(rows[0 : n][0 : n])
}

void fromOneAllocator(int n) {
  int **sent = makeRows(n), **unsent = makeRows(n), **alias = sent;
  sendRows(sent, n);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: the elements of 'unsent' are pointers
#pragma acc parallel loop copy(alias[0 : n], unsent[0 : n])
  for (int i = 0; i < n; ++i)
    alias[i][0] = unsent[i][0];
}

static void makeMapped(long ***out, int n) {
  long **rows = (long **)malloc(n * sizeof *rows);
#pragma acc enter data create(rows[0 : n][0 : n])
  *out = rows;
}

void mappedByAllocator(int n) {
  long **rows;
  makeMapped(&rows, n);
#pragma acc parallel loop copy(rows[0 : n])
  for (int i = 0; i < n; ++i)
    rows[i][0] = 0;
}

void attachesOne(short **attached, short **other, int n) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: the elements of 'other' are pointers
#pragma acc enter data copyin(attached[0 : n], other[0 : n])
  for (int i = 0; i < n; ++i)
    acc_attach((void **)&attached[i]);
}

// Another file may pass one array to both.
void setUp(float **rows, int n) {
#pragma acc enter data copyin(rows[0 : n][0 : n])
}
void use(float **table, int n) {
#pragma acc parallel loop copy(table[0 : n])
  for (int i = 0; i < n; ++i)
    table[i][0] = 0;
}

struct Cell {
  char *data;
};
static void sendCell(Cell &one) {
#pragma acc enter data copyin(one.data[0 : 4])
}
void cells(std::vector<Cell> &all, int n) {
  Cell *first = all.data(), others[4] = {};
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: the elements of 'others' hold pointers
#pragma acc enter data copyin(first[0 : n], others)
  for (Cell &each : all)
    sendCell(each);
#pragma acc serial present(first[0 : n], others)
  *first->data = *others->data;
}

struct Self {
  char *data;
  void send() {
#pragma acc enter data copyin(data[0 : 4])
  }
};
void selves(Self *all, int n) {
#pragma acc enter data copyin(all[0 : n])
  for (int i = 0; i < n; ++i)
    all[i].send();
}

void anySpelling(unsigned *row) {
  unsigned *table[1];
  table[0] = (unsigned *)acc_present_or_copyin(row, sizeof *row);
#pragma acc serial copyin(table)
  *table[0] = 1;
}

void fromPool(double *host, int n) {
  auto *pool = (double *)acc_malloc(2 * n * sizeof(double));
  double *carved[2], *found[1], *listed[] = {(double *)acc_deviceptr(host)};
  for (int i = 0; i < 2; ++i)
    carved[i] = pool + i * n;
#pragma acc host_data use_device(host)
  found[0] = host;
  double *plain[1];
  plain[0] = host;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} error: the elements of 'plain' are pointers
#pragma acc serial copyin(carved, found, listed, plain)
  *carved[0] = *found[0] + *listed[0] + *plain[0];
}

struct Atom {
  const char *name;
  double mass, *history;
  double last() const { return *history; }
};
void weigh(Atom *atoms, int n) {
#pragma acc parallel loop copy(atoms[0 : n])
  for (int i = 0; i < n; ++i)
    atoms[i].mass = atoms[i].name ? 1 : 0;
  // CHECK-DAG: :[[#@LINE+2]]:{{.*}} error: the elements of 'atoms' hold pointers
  // CHECK-DAG: note: {{.*}} 'copyin(atoms[i].history[0:count])'
#pragma acc parallel loop copy(atoms[0 : n])
  for (int i = 0; i < n; ++i)
    atoms[i].mass = atoms[i].last();
}
