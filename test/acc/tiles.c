// A nest with `tile` runs each iteration once, block by block.
// RUN: %offloadcc -O2 %s -o %t && %t && env OFFLOADCC_CPU_THREADS=1 %t order
// RUN: %offloadcc --check %s -o %t && %t
#include <stdio.h>
#include <string.h>

enum { MOST = 70 };
static int visits[MOST][MOST][MOST];

static int wrong(int planes, int rows, int columns) {
  int count = 0;
  for (int k = 0; k < MOST; k++)
    for (int j = 0; j < MOST; j++)
      for (int i = 0; i < MOST; i++)
        count += visits[k][j][i] != (k < planes && j < rows && i < columns);
  memset(visits, 0, sizeof visits);
  if (count)
    printf("%d wrong in %d by %d by %d\n", count, planes, rows, columns);
  return count;
}

static int nests(int n, int m, int gangs) {
  long sum = 0;
#pragma acc parallel loop tile(4, 40) num_gangs(gangs) reduction(+ : sum)
  for (int i = m - 1; i >= 0; i--)
    for (int j = 0; j < n; j++)
      visits[0][j][i]++, sum++;
  int failures = wrong(1, n, m) + (sum != n * m);

#pragma acc parallel loop tile(*, gangs, 2)
  for (int i = 0; i < m; i++)
    for (int k = 0; k < 19; k++)
      for (int j = 0; j < n; j++)
        visits[k][j][i]++;
  return failures + wrong(19, n, m);
}

// One thread ends the first block before it starts the second.
static int isInBlocks(void) {
  int clock = 0;
#pragma acc parallel loop tile(32, 32) num_gangs(1) copy(clock)
  for (int i = 0; i < MOST; i++)
    for (int j = 0; j < MOST; j++) {
#pragma acc atomic capture
      visits[0][j][i] = clock++;
    }
  return visits[0][31][31] == 32 * 32 - 1;
}

int main(int count, char **words) {
  if (count > 1)
    return !isInBlocks();
  static const int sizes[] = {0, 1, 31, 33, MOST};
  for (int each = 0; each < 25; each++)
    if (nests(sizes[each / 5], sizes[each % 5], 1 + each % 7))
      return 1;
}
