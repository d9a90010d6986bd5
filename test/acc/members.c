// Members may be listed in any mix, and may be set on the device.
// RUN: %offloadcc -O2 %s -o %t && %t
// RUN: %offloadcc --check %s -o %t.check && %t.check
// RUN: not %t flexible 2>&1 | FileCheck %s
#include <assert.h>
#include <openacc.h>
#include <stdlib.h>

struct Mesh {
  int step, total;
  int *x, *y;
};

static struct Mesh meshOf(int n) {
  return (struct Mesh){2, 0, calloc(n, sizeof(int)), calloc(n, sizeof(int))};
}

#pragma acc routine seq
static void advance(struct Mesh *m, int i) { m->x[i] += m->step; }

static void mixed(int n) {
  struct Mesh m = meshOf(n), *p = &m;
#pragma acc parallel loop copyin(m.step) copy(m.x[0 : n])
  for (int i = 0; i < n; ++i)
    m.x[i] += m.step;
#pragma acc data copyin(p->step) copy(p -> x[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; ++i)
      p->x[i] += p->step;
#pragma acc parallel loop
    for (int i = 0; i < n; ++i)
      advance(p, i);
  }
#pragma acc enter data copyin(m.step)
#pragma acc serial copy(m.x[0 : n]) copyout(m.y[0 : n])
  for (int i = 0; i < n; ++i)
    m.total += m.y[i] = m.x[i] + m.step;
#pragma acc exit data delete(m.step)
  assert(m.x[n - 1] == 6 && m.y[0] == 8 && m.total == 8 * n);
}

static void onlyCopiedIn(void) {
  struct Mesh m = {.step = 2};
#pragma acc serial copyin(m.step)
  m.total = ++m.step;
  assert(m.step == 2 && m.total == 3);
}

static void swapped(int n) {
  struct Mesh m = meshOf(n);
  int *x = m.x, *y = m.y;
#pragma acc serial copy(x[0 : n], y[0 : n])
  {
    int *old = m.x;
    m.x = m.y;
    m.y = old;
    m.x[1] = 7;
  }
  assert(m.x == y && m.y == x && y[1] == 7);
}

static void deviceMemory(int n) {
  struct Mesh m = {.x = acc_malloc(n * sizeof(int))};
#pragma acc parallel loop
  for (int i = 0; i < n; ++i)
    m.x[i] = i;
#pragma acc serial
  m.y = m.x + 3;
#pragma acc serial
  m.total = m.y[1];
  assert(m.total == 4);
  acc_free(m.x);
}

static void pointerValues(int n) {
  int *a = calloc(n, sizeof *a), *end = a + n, *found = 0, *last = 0, count = 0;
  a[5] = 1;
#pragma acc serial copyin(a[0 : n], end) copy(found, count)
  for (int *p = a; p != end; ++p, ++count)
    if (*p)
      found = p;
  assert(found == a + 5 && count == n);
#pragma acc kernels copyin(a[0 : n])
  last = &a[n - 1];
  assert(last == end - 1);
#pragma acc data copy(a[0 : n], found)
  {
#pragma acc serial
    found = a + 2;
#pragma acc serial
    *found = 9;
  }
  assert(found == a + 2 && a[2] == 9);
}

struct List {
  int count;
  int items[];
};

static void flexible(int isListed) {
  struct List *list = calloc(1, sizeof *list + 8 * sizeof(int));
  list->count = 8;
#pragma acc data copy(list->items[0 : 8]) if (isListed)
  // CHECK: members.c:[[#@LINE+1]]: offload error: the region uses more of 'list' than the 4 bytes of its type
#pragma acc parallel loop
  for (int i = 0; i < list->count; ++i)
    list->items[i] = i;
  assert(list->items[7] == 7);
}

int main(int count, char **words) {
  flexible(count == 1);
  mixed(16);
  onlyCopiedIn();
  swapped(16);
  deviceMemory(16);
  pointerValues(16);
}
