// A std::vector is named in a clause.
// REDEFINE: %{cc} = %offloadcxx
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdlib.h>
#include <vector>

int main() {
  int n = 100;
  std::vector<double> v(n);
#if FAULT
  std::vector<double> &a = v;
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: 'a' is copied byte for byte, but a 'std::vector' keeps its contents elsewhere, on the host [-Woffload-not-copyable]
#pragma acc parallel loop copy(a)
#else
  double *a = v.data();
#pragma acc parallel loop copy(a[0 : n])
#endif
  for (int i = 0; i < n; i++)
    // RAN-DAG: :[[@LINE+1]]: offload check: the device writes through {{.*}}, which points to the host's memory
    a[i] = 1;
  return v[5] != 1;
}
