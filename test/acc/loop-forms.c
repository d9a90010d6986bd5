// Every form of counted loop runs each iteration exactly once.
// RUN: %offloadcc -O2 %s -o %t && %t
#include <assert.h>
#include <stddef.h>
#include <string.h>

enum { N = 1000 };
static int Device[N], Host[N];

#define SAME(header, index)                                                    \
  memset(Device, 0, sizeof Device);                                            \
  memset(Host, 0, sizeof Host);                                                \
  _Pragma("acc parallel loop num_gangs(7)") for header Device[index]++;        \
  for                                                                          \
    header Host[index]++;                                                      \
  assert(!memcmp(Device, Host, sizeof Host))

static void collapsed(int Rows, int Columns) {
  int Cube[5][6][7] = {0}, I, J;
#pragma acc parallel loop collapse(3) num_gangs(4)
  for (I = 1; I < Rows; I++) {
    for (J = Columns - 1; J >= 0; J -= 2) {
      for (int K = 0; K <= 6; K += 3)
        Cube[I][J][K] += 1;
    }
  }
  for (I = 0; I < 5; I++)
    for (J = 0; J < 6; J++)
      for (int K = 0; K < 7; K++)
        assert(Cube[I][J][K] == (I >= 1 && I < Rows && J < Columns &&
                                 (Columns - 1 - J) % 2 == 0 && K % 3 == 0));
}

static void tiledAndForced(void) {
  int Grid[9][9] = {0}, Sum = 0;
#pragma acc parallel loop tile(4, *)
  for (int I = 0; I < 9; I++)
    for (int J = 0; J < 9; J++)
      Grid[I][J] = I + J;
#pragma acc parallel loop collapse(force : 2) reduction(+ : Sum)
  for (int I = 0; I < 9; I++) {
    int Weight = I;
    for (int J = 0; J < 9; J++)
      Sum += Weight * Grid[I][J];
  }
  assert(Sum == 9 * 204 + 36 * 36);
}

int main(void) {
  int I, Step = 3, None = 0;
  SAME((I = 0; I < N; I++), I);
  SAME((I = N - 1; I >= 0; --I), I);
  SAME((int J = 5; J <= 900; J += Step), J);
  SAME((long J = 900; J > 5; J = J - Step), J);
  SAME((size_t J = 1; N > J; J = 2 + J), J);
  SAME((unsigned J = N; J > 0; J--), J - 1);
  SAME((int J = -20; J != 40; J += 2), J + 20);
  SAME((int J = 0; J < 10.5; J++), J);
  SAME((int J = 9; J > -2.5; J--), J + 3);
  SAME((int J = 0; J < None; J++), J);
  SAME((int J = 50; J < 20; J++), J);
  SAME((int J = 90; J > 0; J += -Step), J);
  SAME((char J = 0; J < 100; J++), (int)J);

  int *Cell;
#pragma acc parallel loop
  for (Cell = Device; Cell < Device + N; ++Cell)
    *Cell = 4;
  assert(Device[0] == 4 && Device[N - 1] == 4);

  collapsed(5, 6);
  collapsed(3, 5);
  collapsed(5, 0);
  tiledAndForced();
}
