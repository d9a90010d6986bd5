// Under -gpu=managed no clause moves data, and a region may follow any pointer.
// NO-GCC: GCC 12 lacks `unified_shared_memory`.
// REQUIRES: omp-offload
// RUN: %{same} %s -gpu=managed | FileCheck %s --implicit-check-not='target data' --implicit-check-not='target update'
// clang-format off
// CHECK: #pragma omp requires unified_shared_memory
// CHECK-NEXT: #include <cassert>
#include <cassert>
#include <openacc.h>
#include <vector>

int main() {
  std::vector<std::vector<int>> Rows(4, std::vector<int>(4, 1));
  int Sums[4] = {}, Total = 0;
  acc_copyin(Sums, sizeof Sums);
#pragma acc data copyin(Sums)
  {
    // CHECK: #pragma omp target teams distribute parallel for reduction(+: Total){{$}}
#pragma acc parallel loop reduction(+ : Total)
    for (int I = 0; I < 4; ++I) {
      for (int &Cell : Rows[I])
        Sums[I] += Cell += I;
      Total += Sums[I];
    }
    assert(Sums[3] == 16);
#pragma acc update self(Sums)
  }
  assert(Rows[2][1] == 3 && Total == 40);
  assert(acc_is_present(Sums, sizeof Sums) && acc_deviceptr(Sums) == Sums);
}
