// Each array is larger than the device, so a region that runs was pipelined.
// RUN: %offloadcxx -O2 -fopenmp -Wall -Wextra -Werror -Minfo %s -o %t 2>&1 | FileCheck %s --implicit-check-not=Pipelining
// RUN: env OFFLOADCC_CPU_MEMORY=256K %t
// RUN: env OFFLOADCC_CPU_MEMORY=1M %t whole
#include <cassert>
#include <numeric>
#include <vector>

const int N = 100003;

template <typename T> void scale(T factor) {
  std::vector<T> from(N), to(N, 9);
  std::iota(from.begin(), from.end(), 0);
  T *a = to.data(), *b = from.data();
  int i, n = N;
  // CHECK: [[@LINE+1]], Pipelining {{(a, b|b, a)}} in tiles
#pragma offload target(mic) out(a : length(n)) in(b : length(n))
#pragma omp parallel for schedule(static)
  for (i = 4; i < n; i++)
    if (i % 2)
      a[i] = factor * b[i - 1];
  // What the region leaves unset in an out buffer is 0, as without tiles.
  for (i = 0; i < n; i++)
    assert(a[i] == (i >= 4 && i % 2 ? factor * (i - 1) : 0));
}

void variablesLeaveTheLoop() {
  std::vector<int> values(N, 1);
  int *a = values.data(), last = 0, found = 0, n = N;
#pragma offload target(mic) in(a : length(n))
#pragma omp parallel for lastprivate(last)
  for (int i = 0; i < n; i++)
    last = a[i] + i;
  a[5] = 2;
#pragma offload target(mic) in(a : length(n))
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    if (a[i] == 2)
      found = i;
  assert(last == N && found == 5);
}

int main(int count, char **) {
  scale(3);
  scale(0.5);
  if (count > 1)
    variablesLeaveTheLoop();
}
