// Loops that find a maximum or a minimum are rewritten for the vectoriser, and
// must still ignore NaNs wherever those fall.
// RUN: %offloadcc -O2 %s -o %t && %t
// RUN: %offloadcc -O2 -march=x86-64-v2 -DREAL=float %s -o %t && %t
#include <assert.h>
#include <math.h>

#ifndef REAL
#define REAL double
#endif
enum { ROWS = 3, N = 203 };
static REAL in[ROWS][N], out[ROWS][N];

static void check(REAL least, REAL greatest) {
  REAL high = -INFINITY, low = INFINITY, size = 0, twice = 0;
#pragma acc parallel loop reduction(max : high, size, twice)                   \
    reduction(min : low)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < N; j++) {
      out[i][j] = in[i][j];
      high = fmax(high, in[i][j]);
      low = fmin(in[i][j], low);
      size = size < fabs(in[i][j]) ? fabs(in[i][j]) : size;
      twice = fmax(fmax(twice, in[i][j]), -in[i][j]);
    }
  assert(high == greatest && low == least);
  assert(size == fmax(greatest, -least) && twice == size);

  high = -INFINITY, low = INFINITY;
#pragma acc parallel loop collapse(2) reduction(max : high) reduction(min : low)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < N; j++) {
      if (in[i][j] > high)
        high = in[i][j];
      low = low >= in[i][j] ? in[i][j] : low;
    }
  assert(high == greatest && low == least);
}

// These loops are sequential, and their results depend on a NaN or on order.
static void sequential(void) {
  for (int j = 0; j < N; j++)
    in[0][j] = NAN, in[1][j] = j == 70 ? NAN : N - j;
  REAL none, restarted;
  int where;
#pragma acc serial copyout(none, restarted, where)
  {
    REAL missing = NAN, high = 0, best = 0;
    int at = -1;
    for (int j = 0; j < N; j++)
      missing = fmax(missing, in[0][j]);
    for (int j = 0; j < N; j++)
      high = high > in[1][j] ? high : in[1][j];
    for (int j = 0; j < N; j++)
      if (fabs(in[1][j] - N) > best)
        best = fabs(in[1][j] - N), at = j;
    none = missing, restarted = high, where = at;
  }
  assert(isnan(none) && restarted == N - 71 && where == N - 1);
}

int main(void) {
  for (int place = 0; place < N; place++) {
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < N; j++)
        in[i][j] = (i + j + place) % 3 ? j % 5 : NAN;
    in[1][place] = 9;
    in[2][N - 1 - place] = -place;
    check(-place, 9);
  }
  sequential();
}
