// What icc accepts in C++.
// RUN: %offloadcxx -w %s -o %t && %t
// RUN: %{lib}/offloadcc/bin/icpc -w -DOLD_NAMES %s -o %t && %t
// clang-format off
#include <cassert>
#include <iterator>
#include <xmmintrin.h>

#ifdef OLD_NAMES
using namespace std;
int size = 3;
int twice() { return 2 * size; }
#endif

#define RESTRICT restrict
static void assign(float *restrict, const float *restrict, int) throw(int);
static void assign(float *restrict to, const float *RESTRICT from, int n) throw(int) {
  for (register int i = 0; i < n; ++i)
    to[i] = from[i];
}

// The word is still free for other uses.
static int *restrict(int *fine) { return fine + 1; }

int main() {
  int n = 2, levels[2] = {4, 5};
  float from[2] = {n, 3};
  float *restrict to = (float *)_mm_malloc(sizeof from, 64);
#pragma offload target(mic) out(to : length(n))
  assign(to, from, n);
  assert(to[0] == 2 && to[1] == 3 && *restrict(levels) == 5);
  _mm_free(to);
}
