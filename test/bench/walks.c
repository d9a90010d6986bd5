/* Random walks, each a long serial loop with a branch, and a reduction. */
#include "bench.h"

enum { WALKS = 8192, STEPS = 1000, LANES = 64 };

static inline unsigned next(unsigned state) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^ state << 5;
}

__attribute__((noinline)) double walk(int walks, int steps) {
  double total = 0;
#if ACC
#pragma acc parallel loop gang vector reduction(+ : total)
  for (int i = 0; i < walks; i++) {
    unsigned state = 2654435761u * (i + 1);
    float place = 0;
    for (int step = 0; step < steps; step++) {
      state = next(state);
      if (state & 256)
        place = place * 0.5f + 1;
      else
        place -= 0.25f;
    }
    total += place;
  }
#else
#pragma omp parallel for reduction(+ : total)
  for (int first = 0; first < walks; first += LANES) {
    unsigned state[LANES];
    float place[LANES] = {0};
    for (int lane = 0; lane < LANES; lane++)
      state[lane] = 2654435761u * (first + lane + 1);
    for (int step = 0; step < steps; step++)
#pragma omp simd
      for (int lane = 0; lane < LANES; lane++) {
        state[lane] = next(state[lane]);
        float up = place[lane] * 0.5f + 1, down = place[lane] - 0.25f;
        place[lane] = state[lane] & 256 ? up : down;
      }
    for (int lane = 0; lane < LANES; lane++)
      total += place[lane];
  }
#endif
  return total;
}

int main(void) {
  double total = 0;
  TIME(20, 1) total = walk(WALKS, STEPS);
  return report(total);
}
