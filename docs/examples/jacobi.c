/* Solves Laplace's equation on a square whose top edge is hot. The grids stay
 * on the device; only the largest change comes back at each sweep. */
#include <math.h>
#include <stdio.h>

enum { Size = 128, MostSweeps = 10000 };
static double Grid[Size][Size], Next[Size][Size];

int main(void) {
  for (int J = 0; J < Size; ++J)
    Grid[0][J] = 100;

  int Sweeps = 0;
  double Change = 1;
#pragma acc data copy(Grid) create(Next)
  for (; Change > 0.01 && Sweeps < MostSweeps; ++Sweeps) {
    Change = 0;
#pragma acc parallel loop reduction(max : Change)
    for (int I = 1; I < Size - 1; ++I)
      for (int J = 1; J < Size - 1; ++J) {
        Next[I][J] = 0.25 * (Grid[I - 1][J] + Grid[I + 1][J] + Grid[I][J - 1] +
                             Grid[I][J + 1]);
        Change = fmax(Change, fabs(Next[I][J] - Grid[I][J]));
      }
#pragma acc parallel loop
    for (int I = 1; I < Size - 1; ++I)
      for (int J = 1; J < Size - 1; ++J)
        Grid[I][J] = Next[I][J];
  }
  printf("%d sweeps, %.3f degrees at the centre\n", Sweeps,
         Grid[Size / 2][Size / 2]);
}
