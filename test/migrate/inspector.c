// Sections that depend on stored data are found before the region runs.
// REQUIRES: omp-offload
// RUN: %{same} %s -O2 | FileCheck %s --match-full-lines
// clang-format off
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { Page = 4096, Count = Page / sizeof(int), Far = 3 * Count };

/// Using an element before or after these is a crash.
static int *fenced(void) {
  char *pages = mmap(0, 9 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  mprotect(pages + 4 * Page, Page, PROT_READ | PROT_WRITE);
  return (int *)(pages + 4 * Page);
}

static void show(const char *name, int *a) {
  long sum = 0;
  for (int i = 0; i < Count; ++i)
    sum += (long)a[i] * (i + 1);
  printf("%s %ld\n", name, sum);
  memset(a, 0, Page);
}

static void guarded(int *a, const char *wanted, int n) {
  // CHECK: long a_first = LONG_MAX, a_end = LONG_MIN;
  // CHECK-NEXT: #pragma omp target teams distribute parallel for reduction(min: a_first) reduction(max: a_end) map(to: wanted[0:n])
  // CHECK-NEXT: for (int i = 0; i < n; ++i) {
  // CHECK-NEXT: if (wanted[i]) {
  // CHECK-NEXT: device_widen(&a_first, &a_end, i - Count);
  // CHECK: #pragma omp target {{.*}}map(tofrom: a[a_first:a_end - a_first]){{.*}}
#pragma acc parallel loop
  for (int i = 0; i < n; ++i)
    if (wanted[i])
      a[i - Count] += 7;
}

static void forms(int *a, int *b, const char *wanted, int n) {
  int i, j, sum = 0;
#pragma acc parallel loop private(j)
  for (i = n / 2 - 1; i >= 0; i--)
    for (j = 0; j < 2; j++) {
      const int at = 2 * i + j, skips = !wanted[at];
      if (skips)
        continue;
      a[at - Count] = i;
    }
#pragma acc parallel loop reduction(+ : sum)
  for (i = 0; i < n; i++)
    sum += wanted[i] && a[i - Count] > 0 ? 1 : 0;
#pragma acc kernels
  {
    for (int k = 0; k < n; k++)
      if (!wanted[k])
        continue;
      else
        b[k - Count] = a[k - Count] + 1;
    for (int k = 0; k < n; k++)
      if (wanted[k] > 1)
        a[k - Count] += b[k - Count];
  }
#pragma acc serial
  if (wanted[Count])
    a[n / 3 - Count] = 5;
  printf("sum %d\n", sum);
}

// The tests read the device's copy, which differs from the host's.
static void deviceDecides(int *a, char *wanted, int n) {
#pragma acc data copyin(wanted[0:n])
  {
#pragma acc serial
    wanted[Count + 9] = 1;
#pragma acc parallel loop
    for (int i = 0; i < n; ++i)
      if (wanted[i])
        a[i - Count] = 3;
  }
}

int main(void) {
  static char none[Far], ends[Far] = {[Count] = 1, [2 * Count - 1] = 2};
  int *a = fenced(), *b = fenced();
  guarded(a, ends, Far);
  show("guarded", a);
  guarded(b, none, Far);
  forms(a, b, ends, Far);
  show("forms", a);
  show("forms", b);
  deviceDecides(a, none, Far);
  assert(a[9] == 3 && !none[Count + 9]);
}
