// Loops that Clang 22 gets wrong by itself.
// RUN: %offloadcxx -w -fopenmp -O2 -march=native %s -o %t && %t
// clang-format off
#include <cassert>
#include <cstddef>

template <class Counter> static int collapsed(std::size_t n, int m) {
  int inclusive = 0, strided = 0;
#pragma offload target(mic)
  {
#pragma omp parallel for collapse(2) reduction(+ : inclusive)
    for (Counter i = 0; i <= n; ++i)
      for (int j = 0; j < m; ++j)
        ++inclusive;
#pragma omp parallel for collapse(2) reduction(+ : strided)
    for (int j = 0; j < m; ++j)
      for (Counter i = 0; i < n; i += 2)
        ++strided;
  }
  return 100 * inclusive + strided;
}

__attribute__((noinline)) static void cycle(float *a, const unsigned short *t, std::size_t from, int n) {
#pragma offload target(mic) inout(a : length(n)) in(t : length(n))
  for (std::size_t x = from; x < from + n; ++x) {
    const unsigned i = x - from;
    a[i] = a[i] + t[i % 4];
  }
}

int main(int argc, char **) {
  assert(collapsed<unsigned>(argc + 3, 2) == 1004);
  assert(collapsed<int>(argc + 3, 2) == 1004);

  static float a[1000];
  static unsigned short t[1000] = {1, 2, 3, 4};
  cycle(a, t, argc, 999 + argc);
  for (int i = 0; i < 1000; ++i)
    assert(a[i] == i % 4 + 1);
}
