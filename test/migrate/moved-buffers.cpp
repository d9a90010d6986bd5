// A LEO clause points the device's copy of a pointer at the host's buffer.
// NO-GCC: GCC 12 lacks `omp_get_mapped_ptr`.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s
// clang-format off
#include <cassert>
#include <utility>

#define REUSE length(0) alloc_if(0) free_if(0)
constexpr int N = 8;

struct Grids {
  double *Old, *New;

  void run() {
#pragma offload_transfer target(mic) in(this : length(1) free_if(0)) in(Old, New : length(N) free_if(0))
    for (int Round = 0; Round < 3; ++Round) {
      // CHECK: #pragma omp target map(alloc: Old[:0], New[:0], this[:1])
#pragma offload target(mic) in(this : REUSE) in(Old, New : REUSE)
      for (int I = 0; I < N; ++I)
        New[I] = Old[I] + 1;
      std::swap(Old, New);
    }
#pragma offload_transfer target(mic) out(Old, New : length(N) alloc_if(0))
  }
};

__attribute__((target(mic))) double *Now, *Next;

__attribute__((target(mic))) void advance() {
  for (int I = 0; I < N; ++I)
    Next[I] = Now[I] + 1;
}

int main() {
  static double Cells[4][N];
  Grids Heat = {Cells[0], Cells[1]};
  Heat.run();
  assert(Heat.Old[1] == 3 && Heat.New[1] == 2);

  Now = Cells[2];
  Next = Cells[3];
#pragma offload_transfer target(mic) in(Now, Next : length(N) free_if(0))
  for (int Round = 0; Round < 3; ++Round) {
    // CHECK: device_attach(&Now, Now, omp_get_default_device());
#pragma offload target(mic) in(Now, Next : REUSE)
    advance();
    std::swap(Now, Next);
  }
#pragma offload_transfer target(mic) out(Now, Next : length(N) alloc_if(0))
  assert(Now[1] == 3 && Next[1] == 2);
}
