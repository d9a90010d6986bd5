/* Streams of random points. Those in the unit circle are tallied by their
 * distance, in a private array, and their distances are summed. */
#include "bench.h"
#include <math.h>

enum { STREAMS = 1024, POINTS = 2000, RINGS = 8, LANES = 32 };

static inline double draw(unsigned *seed) {
  *seed = *seed * 1664525 + 1013904223;
  return (int)*seed * 0x1p-31;
}

__attribute__((noinline)) double tally(int streams, int points) {
  double total = 0;
#if ACC
#pragma acc parallel loop gang vector reduction(+ : total)
  for (int i = 0; i < streams; i++) {
    unsigned seed = 977 * i;
    double sum = 0, rings[RINGS] = {0};
    for (int point = 0; point < points; point++) {
      double x = draw(&seed), y = draw(&seed), square = x * x + y * y;
      if (square >= 1)
        continue;
      double distance = sqrt(square);
      rings[(int)(distance * RINGS)] += 1;
      sum += distance;
    }
    for (int ring = 0; ring < RINGS; ring++)
      sum += rings[ring] * ring;
    total += sum;
  }
#else
#pragma omp parallel for reduction(+ : total)
  for (int first = 0; first < streams; first += LANES) {
    unsigned seed[LANES];
    int ring[LANES];
    double sum[LANES] = {0}, rings[RINGS + 1][LANES] = {{0}};
    for (int lane = 0; lane < LANES; lane++)
      seed[lane] = 977 * (first + lane);
    for (int point = 0; point < points; point++) {
#pragma omp simd
      for (int lane = 0; lane < LANES; lane++) {
        double x = draw(&seed[lane]), y = draw(&seed[lane]);
        double square = x * x + y * y, distance = sqrt(square);
        ring[lane] = square < 1 ? (int)(distance * RINGS) : RINGS;
        sum[lane] += square < 1 ? distance : 0;
      }
      for (int lane = 0; lane < LANES; lane++)
        rings[ring[lane]][lane] += 1;
    }
    for (int lane = 0; lane < LANES; lane++) {
      total += sum[lane];
      for (int each = 0; each < RINGS; each++)
        total += rings[each][lane] * each;
    }
  }
#endif
  return total;
}

int main(void) {
  double total = 0;
  TIME(20, 1) total = tally(STREAMS, POINTS);
  return report(total);
}
