// A region gets the mapping that holds what it touches, when several sections of
// one pointer are present.
// RUN: %offloadcc -O2 -pthread %s -o %t && %t
// RUN: %offloadcc --check -pthread %s -o %t.check && %t.check
// RUN: not %t unlisted 2>&1 | FileCheck %s --check-prefix=UNLISTED
// RUN: not %t host_data 2>&1 | FileCheck %s --check-prefix=HOST-DATA
#include <assert.h>
#include <openacc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64 };

static int *zeros(int count) { return calloc(count, sizeof(int)); }

static void expectRamp(int *a, int count, int scale) {
  for (int i = 0; i < count; ++i)
    assert(a[i] == scale * i);
}

#pragma acc routine seq
static int scramble(int i) { return i * 5 % N; }

static void nested(int n) {
  int *a = zeros(2 * n);
#pragma acc data copy(a[0 : n])
#pragma acc data copy(a[n : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; ++i)
      a[i] = i;
#pragma acc kernels
    for (int i = n; i < 2 * n; ++i)
      a[i] = i;
#pragma acc parallel loop
    for (int i = 0; i < 2 * n; ++i)
      a[i] += i;
#pragma acc parallel loop
    for (int i = 0; i < n; ++i) {
      a[scramble(i)] += scramble(i);
      a[n + scramble(i)] += n + scramble(i);
    }
  }
  expectRamp(a, 2 * n, 3);
  free(a);
}

static void chunks(int n) {
  int *a = zeros(4 * n);
  for (int k = 0; k < 4; ++k) {
#pragma acc enter data copyin(a[k * n : n]) async(k)
  }
  for (int k = 0; k < 4; ++k) {
#pragma acc parallel loop present(a) async(k)
    for (int i = k * n; i < (k + 1) * n; ++i)
      a[i] = i;
#pragma acc parallel loop async(k)
    for (int i = 0; i < n; ++i)
      a[k * n + i] *= 2;
#pragma acc parallel loop present(a[k * n : n]) async(k)
    for (int i = 0; i < n; ++i)
      a[k * n + scramble(i)] *= 2;
  }
  for (int k = 0; k < 4; ++k) {
#pragma acc exit data copyout(a[k * n : n]) async(k)
  }
#pragma acc wait
  expectRamp(a, 4 * n, 4);
  free(a);
}

struct Field {
  int *cells;
};

static void memberChunks(int n) {
  struct Field f = {zeros(2 * n)};
#pragma acc enter data copyin(f)
#pragma acc enter data copyin(f.cells[0 : n])
#pragma acc enter data copyin(f.cells[n : n])
  for (int k = 0; k < 2; ++k) {
#pragma acc parallel loop present(f)
    for (int i = k * n; i < (k + 1) * n; ++i)
      f.cells[i] = i;
  }
#pragma acc exit data copyout(f.cells[0 : n], f.cells[n : n]) delete(f)
  expectRamp(f.cells, 2 * n, 1);
  free(f.cells);
}

static void partlyPresent(int n) {
  int *a = zeros(3 * n), fixed[2 * N] = {0};
#pragma acc enter data copyin(a[0 : n])
#pragma acc enter data copyin(fixed[0 : N])
#pragma acc parallel loop
  for (int i = 2 * n; i < 3 * n; ++i)
    a[i] = i;
#pragma acc parallel loop
  for (int i = 0; i < 2 * n; ++i)
    a[i] = fixed[i] = i;
#pragma acc exit data copyout(a[0 : n], fixed[0 : N])
  expectRamp(a, 3 * n, 1);
  expectRamp(fixed, 2 * N, 1);
  free(a);
}

static void shift(int *to, const int *from, int n) {
#pragma acc serial copyin(from[0 : n])
  for (int i = 0; i < n; ++i)
    to[i] = from[i] + 1;
}

static void aliases(int n) {
  int *a = zeros(n + 1);
  shift(a + 1, a, n);
  expectRamp(a, n + 1, 1);
  free(a);
}

static int *Shared;

static void *fillQuarter(void *number) {
  int *a = Shared, first = (int)(size_t)number * N;
  for (int round = 0; round < 20; ++round) {
#pragma acc data copy(a[first : N])
#pragma acc parallel loop
    for (int i = 0; i < N; ++i)
      a[first + scramble(i)] += first + scramble(i);
  }
  return 0;
}

static void threads(void) {
  pthread_t team[4];
  Shared = zeros(4 * N);
  for (size_t k = 0; k < 4; ++k)
    pthread_create(&team[k], 0, fillQuarter, (void *)k);
  for (int k = 0; k < 4; ++k)
    pthread_join(team[k], 0);
  expectRamp(Shared, 4 * N, 20);
}

static void nestedHostData(int n) {
  static int x[N], y[N];
  int *p = zeros(2 * n);
#pragma acc enter data copyin(p[0 : n])
#pragma acc enter data copyin(p[n : n])
#pragma acc data copy(x, y)
  {
    void *xs = acc_deviceptr(x), *ys = acc_deviceptr(y);
    int *upper = acc_deviceptr(p + n);
#pragma acc host_data use_device(x)
#pragma acc host_data use_device(y, p[n : n])
    {
      assert(x == xs && y == ys && p + n == upper);
#pragma acc host_data use_device(x) if (n < 0)
      assert(x == xs);
    }
  }
#pragma acc exit data delete(p[0 : n], p[n : n])
  free(p);
}

static void ambiguous(const char *where, int n) {
  int *a = zeros(2 * n);
#pragma acc enter data copyin(a[0 : n])
#pragma acc enter data copyin(a[n : n])
  if (!strcmp(where, "host_data")) {
    // HOST-DATA: sections.c:[[#@LINE+1]]: offload error: 'a' could mean either
#pragma acc host_data use_device(a)
    assert(a);
  }
  // UNLISTED: sections.c:[[#@LINE+3]]: offload error: 'a' could mean either
  // UNLISTED: 'a[0 : n]' was mapped here
  // UNLISTED: 'a[n : n]' was mapped here
#pragma acc parallel loop
  for (int i = 0; i < n; ++i)
    a[a[i]] = 1;
}

int main(int count, char **words) {
  if (count > 1)
    ambiguous(words[1], N);
  nested(N);
  chunks(N);
  memberChunks(N);
  partlyPresent(N);
  aliases(N);
  threads();
  nestedHostData(N);
}
