// An exception ends a data construct as its last statement would.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// clang-format off
#include <cassert>
#include <stdexcept>

static void check(int Value) {
  if (Value > 2)
    throw std::range_error("too large");
}

static void grow(int *Cells) {
  // CHECK: #pragma omp target enter data map(to: Cells[0:4])
  // CHECK-NEXT: try
  // CHECK-NEXT: {
#pragma acc data copy(Cells[0:4])
  {
    for (int Round = 1;; ++Round) {
#pragma acc parallel loop
      for (int I = 0; I < 4; ++I)
        ++Cells[I];
      check(Round);
    }
  }
  // CHECK: catch (...) {
  // CHECK-NEXT: #pragma omp target exit data map(from: Cells[0:4])
  // CHECK-NEXT: throw;
}

static void pingPong(int *Now, int *Next) {
#pragma acc data copy(Now[0:1]) create(Next[0:1])
  for (int Round = 1;; ++Round) {
#pragma acc serial present(Now, Next)
    Next[0] = Now[0] + 1;
    std::swap(Now, Next);
    check(Round);
  }
}

int main() {
  int Cells[4] = {}, Pair[2] = {};
  try {
    pingPong(Pair, Pair + 1);
  } catch (const std::range_error &) {
    assert(Pair[0] == 2 && Pair[1] == 0);
  }
  try {
    grow(Cells);
  } catch (const std::range_error &) {
    Cells[0] += 10;
  }
  // Nothing throws here.
  // CHECK: #pragma omp target data map(tofrom: Cells)
#pragma acc data copy(Cells)
#pragma acc serial
  Cells[1] += Cells[0];
  assert(Cells[1] == 16);
}
