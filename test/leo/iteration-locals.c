// Vector lanes do not share an iteration's private or local array.
// RUN: %offloadcc -O3 -fopenmp %s -o %t && %t | FileCheck %s
#include <stdio.h>

enum { N = 4096 };
static int a[N], which[N], out[N];

static void report(void) {
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    wrong += out[i] != (which[i] ? -a[i] : a[i]);
    out[i] = 0;
  }
  printf("%d wrong\n", wrong);
}

int main(int argc, char **argv) {
  // CHECK-COUNT-3: {{^}}0 wrong
  int both[2];
  for (int i = 0; i < N; i++)
    a[i] = i + 1, which[i] = argc;
#pragma offload target(mic) in(a)out(out)
#pragma omp parallel for schedule(dynamic, 64) private(both)
  for (int i = 0; i < N; i++) {
    both[0] = a[i], both[1] = -a[i];
    out[i] = both[argc];
  }
  report();

  for (int i = 0; i < N; i++)
    which[i] = i % 3 == 0;
#pragma offload target(mic) in(a, which)out(out)
#pragma omp simd
  for (int i = 0; i < N; i++) {
    const int pair[2] = {a[i], -a[i]};
    out[i] = pair[which[i]];
  }
  report();

#pragma offload target(mic) in(a, which)out(out)
#pragma omp parallel for simd private(both)
  for (int i = 0; i < N; i++) {
    both[0] = a[i], both[1] = -a[i];
    out[i] = both[which[i]];
  }
  report();
}
