// Generated code reads a loop's bounds on the host. The program does not.
// RUN: %offloadcc --check -O0 %s -o %t && %t
// RUN: %offloadcc --check -O2 %s -o %t && %t
// RUN: not %t stale 2>&1 | FileCheck %s
#include <assert.h>
#include <stdlib.h>

struct Shape {
  int first, count;
};

int main(int argc, char **argv) {
  struct Shape *s = calloc(1, sizeof *s);
  int *a = calloc(8, sizeof *a), n = 2;
  int *rows[2] = {calloc(8, sizeof(int)), calloc(8, sizeof(int))}, **r = rows;
  s->count = 2;
#pragma acc data copy(s[0 : 1], a[0 : 8], n, r[0 : 2][0 : 8])
  {
#pragma acc serial present(s[0 : 1], n)
    s->first = 1, s->count = 6, n = 7;
    // CHECK: :[[@LINE+1]]: offload check: the host reads 's->count'
    if (argc == 1 || s->count)
#pragma acc parallel loop
      for (int i = s->first; i < s->count; i++)
        a[i] += 1;
#pragma acc kernels
    for (int i = 0; i < s->count; i++)
      a[i] += 10;
#pragma acc parallel loop present(n)
    for (int i = 0; i < n; i++)
      a[i] += 100;
#pragma acc parallel loop
    for (int i = 0; i < 2; i++)
      for (int j = 0; j < s->count; j++)
        r[i][j] = 1;
    // A clause of the region itself maps the data, by another name.
    int whole[8] = {0}, *part = whole + 1;
#pragma acc parallel loop copy(whole)
    for (int i = 0; i < s->count; i++)
      part[i] = 3;
    assert(whole[0] == 0 && whole[6] == 3 && whole[7] == 0);
  }
  assert(a[0] == 110 && a[5] == 111 && a[6] == 100 && a[7] == 0);
  assert(r[1][5] == 1 && r[1][6] == 0);
  // CHECK: offload check: 1 fault
}
