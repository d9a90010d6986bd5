// RUN: %offloadcc -Wall -Werror -O2 -fopenmp %s -o %t && %t
// RUN: %offloadcxx -Wall -Werror -Wno-vla -x c++ %s -o %t && %t
// clang-format off
#include <assert.h>
#include <string.h>

#define SAME(array, ...)                                                       \
  do {                                                                         \
    const int wanted[] = {__VA_ARGS__};                                        \
    assert(memcmp(array, wanted, sizeof wanted) == 0);                         \
  } while (0)
#define ALL 0:4
#define FILL(array, value) array[ALL] = value

static int calls;
static int next(void) { return ++calls; }
static int square(int x) { return x * x; }
static void clearRows(int rows[2][3]) { rows[:][:] = 0; }

static void statements(void) {
  int a[4], b[8], order[4] = {3, 0, 2, 1}, *p = b, n = 4;
  b[:] = __sec_implicit_index(0) + 1;
  a[0:n] = p[1:n:2] * 10;
  SAME(a, 20, 40, 60, 80);
  a[:] /= a[0];
  SAME(a, 1, 2, 3, 4);
  a[:] = square(b[n > 2 ? 3 : 0:4:-1]);
  SAME(a, 16, 9, 4, 1);
  FILL(a, next());
  SAME(a, 1, 1, 1, 1);
  a[next():next() - 1]++;
  SAME(a, 1, 1, 2, 2);
  a[:] = b[order[:]];
  SAME(a, 4, 1, 3, 2);
  if (a[:] > 2)
    a[:] = -b[0:4];
  else {
    a[:] += 100;
  }
  SAME(a, -1, 101, -3, 102);
  if (n == 0)
    a[:] = 0;
  else
    for (n = 0; n < 2; ++n) a[0:n] = 7;
  SAME(a, 7, 101, -3, 102);

  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  grid[:][1:2] += 10 * __sec_implicit_index(0);
  SAME(grid, 1, 2, 3, 4, 15, 16);
  a[0:2] = grid[:][2];
  SAME(a, 3, 16, -3, 102);
  clearRows(grid);
  SAME(grid, 0, 0, 0, 0, 0, 0);
}

static void reductions(void) {
  int a[4] = {3, -7, 9, 0};
  double x[3] = {0.5, 1.5, 2};
  assert(__sec_reduce_add(a[:]) == 5 && __sec_reduce_mul(x[:]) == 1.5);
  assert(__sec_reduce_max(a[:]) == 9 && __sec_reduce_min(a[:]) == -7);
  assert(a[__sec_reduce_max_ind(x[:])] == 9 && __sec_reduce_min_ind(a[:]) == 1);
  assert(__sec_reduce_any_zero(a[:]) && __sec_reduce_all_nonzero(a[0:3]));
  assert(!__sec_reduce_all_zero(a[:]) && !__sec_reduce_any_nonzero(a[3:1]));
  assert(__sec_reduce_and(a[0:2:2]) == 1 && __sec_reduce_or(a[0:2:2]) == 11);
  assert(__sec_reduce_xor(a[0:2:2]) == 10 && __sec_reduce_add(a[1:0]) == 0);
  x[:] /= __sec_reduce_add(x[:]);
  assert(x[0] == 0.125 && x[2] == 0.5);
}

static void inRegions(void) {
  int a[4] = {1, 2, 3, 4}, b[4], *p = b, dot = 0;
#pragma offload target(mic) in(a) out(p : length(4))
  p[0:4] = a[:] * 2;
#pragma offload target(mic) in(p[0:4])
  {
#pragma vector aligned
    a[:] += 1;
#ifdef __MIC__
    dot = __sec_reduce_add(a[:] * p[0:4]);
#endif
  }
  assert(dot == 80);
}

#ifdef __cplusplus
template <class T, int N> T normalise(T (&values)[N]) {
  values[:] -= values[0];
  return __sec_reduce_add(values[:]);
}
#endif

int main(void) {
  statements();
  reductions();
  inRegions();
#ifdef __cplusplus
  float reals[] = {0.5, 1, 2};
  long whole[] = {5, 7};
  assert(normalise(reals) == 2 && normalise(whole) == 2);
#endif
}
