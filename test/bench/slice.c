#include "bench.h"

enum { SIDE = 2048 };

int main(void) {
  double (*grid)[SIDE] = (double (*)[SIDE])numbers(SIDE * SIDE, 1);
#if ACC
#pragma acc data copy(grid[0 : SIDE][0 : SIDE])
#else
  /* LLVM 22 copies only the first element of each row of such a section, so it
   * gets the same bytes as one element. */
  typedef struct {
    double columns[4];
  } Four;
  Four(*fours)[SIDE / 4] = (Four(*)[SIDE / 4]) grid;
#pragma omp target data map(fours[0 : SIDE][0 : SIDE / 4])
#endif
  {
    for (int i = 0; i < SIDE; i++)
      grid[i][7] = grid[i][8] = grid[i][11] = grid[i][12] = i;
    TIME(20, 20) {
#if ACC
#pragma acc update device(grid[0 : SIDE][8 : 4])
#else
#pragma omp target update to(fours[0 : SIDE][2 : 1])
#endif
    }
  }
  return report(checksum(grid[0], SIDE * SIDE));
}
