// A parallel loop that holds others runs several iterations at a time. Each
// must give the very bits that it gives alone, whatever is left over.
// RUN: %offloadcc -O2 %s -o %t -lm && %t && env OFFLOADCC_CPU_THREADS=1 %t
// RUN: %offloadcc -O3 -g -ffp-contract=off -march=native %s -o %t -lm && %t
// RUN: %offloadcc -O2 -w -fopenmp -DLEO %s -o %t -lm && %t
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 150, SIZE = 3 * MOST * MOST };

#ifdef LEO
#define PARALLEL                                                               \
  _Pragma(                                                                     \
      "offload target(mic) in(in : length(SIZE)) inout(out : length(SIZE))")   \
      _Pragma("omp parallel for simd")
#else
#define PARALLEL                                                               \
  _Pragma("acc parallel loop copyin(in[0:SIZE]) copy(out[0:SIZE])")
#endif

#pragma acc routine seq
static double column(const double *top, int n, int m) {
  double sum = 0;
  for (int k = 0; k < m; k++)
    sum += top[k * n];
  return sum;
}

// Runs the body as a parallel loop and as a plain one, over copies of `out`.
#define COMPARE(name, type, header, ...)                                       \
  static void name(int n, int m) {                                             \
    type *in = malloc(SIZE * sizeof *in), *got = malloc(SIZE * sizeof *in),    \
         *out = malloc(SIZE * sizeof *in);                                     \
    for (int at = 0; at < SIZE; at++)                                          \
      in[at] = (type)(at * 7 % 23) / (type)3, out[at] = (type)(at % 5);        \
    PARALLEL                                                                   \
    for                                                                        \
      header { __VA_ARGS__ }                                                   \
    for (int at = 0; at < SIZE; at++)                                          \
      got[at] = out[at], out[at] = (type)(at % 5);                             \
    for                                                                        \
      header { __VA_ARGS__ }                                                   \
    if (memcmp(got, out, SIZE * sizeof *in))                                   \
      printf("%s differs for %d by %d\n", #name, n, m), exit(1);               \
    free(in), free(got), free(out);                                            \
  }
#define EACH (int i = 0; i < n; i++)

// clang-format off
COMPARE(product, double, EACH,
  double sum = 0;
  for (int k = 0; k < m; k++) sum += in[k] * in[k * n + i];
  out[i] = sum;)

COMPARE(called, double, EACH, out[i] = column(in + i, n, m);)

COMPARE(inMemory, float, EACH,
  for (int k = 0; k < m; k++) out[i] = out[i] / 2 + in[k * n + i];)

COMPARE(recurrence, double, EACH,
  for (int k = 1; k < m; k++) out[k * n + i] = out[(k - 1) * n + i] / 2 + in[k];)

COMPARE(bodies, float, EACH,
  float x = in[3 * i], y = in[3 * i + 1], fx = 0, fy = 0;
  for (int j = 0; j < m; j++) {
    if (i == j) continue;
    float dx = in[3 * j] - x, dy = in[3 * j + 1] - y;
    float pull = 1 / sqrtf(dx * dx + dy * dy + 1);
    fx += dx * pull, fy += dy * pull;
  }
  out[3 * i] = fx, out[3 * i + 2] = fy;)

// The guard keeps the first lane from reading before the array.
COMPARE(guarded, double, EACH,
  for (int k = 0; k < m; k++)
    if (i > k) out[k * n + i] = in[i - k - 1] + fabs(in[k] - 3);)

COMPARE(window, int, EACH,
  int most = -1, total = 0;
  for (int row = 0; row < m % 7; row++)
    for (int k = 0; k < m % 11; k++) {
      int each = in[row * MOST + k + i] * (i - k);
      most = each > most ? each : most, total += each % 5;
    }
  out[i * (m + 1)] = most + total;)

COMPARE(bytes, unsigned char, (size_t i = 1; i <= (size_t)n; i++),
  unsigned char hash = in[i];
  for (int k = 0; k < m; k++) hash = hash * 31 + in[k * MOST + i];
  out[i] = hash;)

COMPARE(backwards, double, (int i = n - 1; i >= 0; i -= 2),
  double power = 1;
  for (int k = 0; k < m; k++) power = power * 0.5 + i;
  out[i] = power;)

// In the rest, the lanes part ways or have memory of their own.
COMPARE(triangle, double, EACH,
  for (int k = 0; k <= i && k < m; k++) out[i] += in[k * n + i];)

COMPARE(scratch, double, EACH,
  double kept[MOST];
  for (int k = 0; k < m; k++) kept[k] = in[k * n + i];
  for (int k = 0; k < m; k++) out[i] += kept[m - 1 - k] * k;)

COMPARE(divides, int, EACH,
  int total = 0;
  for (int k = 0; k < m; k++) if (in[k * n + i]) total += 100 / in[k * n + i];
  out[i] = total;)

COMPARE(escapes, double, EACH,
  int k = 0;
  for (; k < m; k++) if (in[k * n + i] > 7) break;
  out[i] = k;)

// The test before the `break` is the same in all lanes, but not all come to it.
COMPARE(leavesInTurn, float, EACH,
  float x = in[i];
  for (int k = 0; k < m; k++) {
    if (x > 2) { x = x * 0.6f - in[k * n + i] / 8; continue; }
    x = x / (1 + (k & 1 || in[k * n + i] > 3 ? in[k * n + (i & 15)] : in[k * n]));
    if (k & 1) break;
  }
  out[i] = x;)
// clang-format on

int main(void) {
  void (*const cases[])(int, int) = {
      product, called,    inMemory, recurrence, bodies,  guarded, window,
      bytes,   backwards, triangle, scratch,    divides, escapes, leavesInTurn};
  static const int lengths[] = {0, 1, 7, 8, 16, 33, 64, 75, 128, MOST - 1};
  for (size_t each = 0; each < sizeof cases / sizeof *cases; each++)
    for (size_t at = 0; at < sizeof lengths / sizeof *lengths; at++)
      for (int m = 0; m < 60; m = 3 * m + 1)
        cases[each](lengths[at], m);
}
