#include "bench.h"

enum { SIDE = 2048 };

int main(void) {
  double (*grid)[SIDE] = (double (*)[SIDE])numbers(SIDE * SIDE, 1);
#if ACC
#pragma acc data copy(grid[0 : SIDE][0 : SIDE])
#else
#pragma omp target data map(grid[0 : SIDE][0 : SIDE])
#endif
  {
    for (int i = 0; i < SIDE; i++)
      grid[i][7] = grid[i][8] = grid[i][11] = grid[i][12] = i;
    TIME(20, 20) {
#if ACC
#pragma acc update device(grid[0 : SIDE][8 : 4])
#else
#pragma omp target update to(grid[0 : SIDE][8 : 4])
#endif
    }
  }
  return report(checksum(grid[0], SIDE * SIDE));
}
