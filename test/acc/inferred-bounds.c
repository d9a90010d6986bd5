// The host's idea of an inferred section may be stale, or too large.
// RUN: %offloadcc -O2 %s -o %t && %t
// RUN: %offloadcc --check -DCHECKED %s -o %t.check && %t.check
// RUN: not %t stale 2>&1 | FileCheck %s
// RUN: not %t stale steps 2>&1 | FileCheck %s --check-prefix=STEPS
#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>

struct Queue {
  int count;
};

static void setOnDevice(int count, int isPresent) {
  struct Queue q = {4};
  int *p = calloc(16, sizeof *p);
#pragma acc enter data copyin(q)
#pragma acc enter data copyin(p[0 : 8]) if (isPresent)
#pragma acc serial async
  q.count = count;
  // CHECK: inferred-bounds.c:[[#@LINE+1]]: offload error: cannot tell how much of 'p' to copy: that depends on 'q.count'
#pragma acc parallel loop async
  for (int i = 0; i < q.count; ++i)
    p[i] = i;
#pragma acc wait
#pragma acc exit data copyout(p[0 : 8]) delete(q)
  assert(p[count - 1] == count - 1);
  free(p);
}

static void mark(int *to, const char *wanted, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; ++i)
    if (wanted[i])
      to[i - 2000] += 7;
}

/// The guard keeps the loop within one page, which has none beside it.
static void guarded(void) {
  enum { Page = 4096, Count = Page / sizeof(int) };
  char *pages = mmap(0, 3 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  int *to = (int *)(pages + Page);
  mprotect(to, Page, PROT_READ | PROT_WRITE);
  static char wanted[4000];
  wanted[2000] = wanted[2000 + Count - 1] = 1;
  mark(to, wanted, 4000);
  assert(to[0] == 7 && to[1] == 0 && to[Count - 1] == 7);

  // The rest of this section is the allocator's, and the stack.
  wanted[2000 + Count - 1] = 0;
  int *small = calloc(1, sizeof *small), local = 0;
  mark(small, wanted, 4000);
  mark(&local, wanted, 4000);
#pragma acc data copy(small[0 : 1])
  mark(small, wanted, 4000);
  assert(*small == 14 && local == 7);
  free(small);
}

static int Steps = 2;

static void timeLoop(int steps) {
  int a[100] = {0}, *alias = &Steps;
#pragma acc data copyin(alias[0 : 1])
  {
#pragma acc serial
    *alias = steps;
    // STEPS: inferred-bounds.c:[[#@LINE+1]]: offload error: the host uses 'Steps' between
#pragma acc kernels
    for (int t = 0; t < Steps; ++t)
      for (int i = 0; i < 100; ++i)
        a[i] += t + 1;
  }
  assert(a[99] == steps * (steps + 1) / 2);
}

int main(int count, char **words) {
#ifndef CHECKED
  timeLoop(count > 2 ? 3 : 2);
  setOnDevice(4, 0);
  setOnDevice(8, count == 1);
#endif
  guarded();
}
