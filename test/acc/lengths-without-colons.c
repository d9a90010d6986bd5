// Code written for nvc gives a length as a subscript.
// RUN: rm -rf %t && mkdir %t && ln -s %offloadcc %t/nvc
// RUN: %t/nvc -acc -DNVC %s -o %t/a 2>&1 | FileCheck %s --check-prefixes=CHECK,NVC
// RUN: %t/a
// RUN: %offloadcc %s -o %t/b 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %t/b
// RUN: not %offloadcc -DNVC -c %s -o %t/c.o 2>&1 | FileCheck %s --check-prefix=STANDARD
#include <assert.h>
#include <stdlib.h>

static void set(int *a, int i) { a[i] = -i; }

int main(void) {
  int n = 8, k = 2, table[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int *a = calloc(n, sizeof *a), *rows[2] = {table[0], table[1]}, **r = rows;
  // CHECK: warning: 'a[n]' has no colon; it is read as 'a[0:n]'
  // CHECK: warning: 'table[2][3]' has no colon; it is read as 'table[0:2][0:3]'
#pragma acc data copy(a[n]) copyin(table[2][3])
#pragma acc parallel loop
  for (int i = 0; i < n; ++i)
    a[i] = table[1][i % 3];
  assert(a[n - 1] == 5);

  // CHECK: warning: 'r[2][3]' has no colon; it is read as 'r[0:2][0:3]'
#pragma acc parallel loop copy(r[2][3])
  for (int i = 0; i < 2; ++i)
    r[i][2] = 0;
  assert(table[1][2] == 0);

  // The region uses just that element.
#pragma acc serial copy(a[k])
  a[k] = 20;
  assert(a[k] == 20);

#ifdef NVC
  // NVC: warning: 'a[n]' has no colon
  // STANDARD: error: 'a[n]' is one element, but the region may use any of 'a'
#pragma acc parallel loop copy(a[n])
  for (int i = 0; i < n; ++i)
    set(a, i);
  assert(a[n - 1] == 1 - n);
#endif
}
