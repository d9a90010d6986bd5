// The standard library reads a vector that the device has changed.
// REDEFINE: %{cc} = %offloadcxx
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <numeric>
#include <vector>

int main() {
  std::vector<int> counts(100);
  int *p = counts.data(), total;
#pragma acc data copyin(p[0 : 100])
  {
#pragma acc parallel loop
    for (int i = 0; i < 100; i++)
      p[i] = 1;
#if !FAULT
#pragma acc update self(p[0 : 100])
#endif
    // RAN: stale-in-standard-algorithm.cpp:[[@LINE+1]]: offload check: the host reads 'p', which the device has changed since
    total = std::accumulate(counts.begin(), counts.end(), 0);
  }
  return total != 100;
}
