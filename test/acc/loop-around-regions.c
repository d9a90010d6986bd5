// A `loop` directive on a host loop leaves the regions in it alone.
// RUN: %offloadcc -O2 -w %s -o %t && %t
// RUN: %offloadcc -O2 -w --check %s -o %t && %t
#include <assert.h>

enum { N = 40 };
static int cells[N][N];

int main(void) {
  int steps[3] = {0}, sum = 0;
#pragma acc loop seq
  for (int step = 0; step < 3; step++) {
#pragma acc loop
    for (int i = 0; i < 3; i++)
#pragma acc atomic
      steps[i] += step;
#pragma acc parallel loop collapse(2) copy(cells)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j = j * 2 + 1)
        cells[i][j] += step;
#pragma acc parallel loop copyin(cells) reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += cells[i][3];
  }
  assert(steps[2] == 3 && cells[N - 1][31] == 3 && cells[N - 1][2] == 0);
  assert(sum == N * (0 + 1 + 3));

  int amount = 7;
#pragma acc loop seq private(amount)
  for (int step = 0; step < 2; step++) {
    amount = step;
#pragma acc parallel loop copy(steps)
    for (int i = 0; i < 3; i++)
      steps[i] += amount;
  }
  assert(amount == 7 && steps[0] == 4);
}
