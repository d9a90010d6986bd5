// What Clang does not let a `target` region capture, or stand in.
// REQUIRES: omp-offload
// RUN: %{same} %s -std=c++20 | FileCheck %s --match-full-lines
// NO-GCC: GCC 12 refuses some of these references.
// clang-format off
#include <cassert>
#include <cilk/reducer_opadd.h>
#include <utility>

static void bindings() {
  std::pair<int, double> both = {3, 0.5}, list[2] = {{1, 1}, {2, 2}};
  // CHECK: auto &count = count_binding;
  auto &[count, total] = both;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < count; ++i)
    total += i;
  assert(both.second == 3.5);
  for (auto [key, value] : list) {
    int seen = 0;
#pragma acc serial copyout(seen)
    seen = 10 * key;
    assert(seen == 10 * value);
  }
}

static void genericLambdas(int *p) {
  constexpr int size = 4;
  int calls = 0;
  auto fill = [&](auto value) {
    // CHECK: struct Region { static void run({{.*}}) {
#pragma acc parallel loop copyout(p[0:size])
    for (int i = 0; i < size; ++i)
      p[i] = 2 * value + i;
    [&] {
#pragma offload target(mic)
      ++calls;
    }();
  };
  fill(1);
  assert(p[3] == 5);
  fill(1.5);
  assert(p[3] == 6 && calls == 2);
}

static void staticLocals() {
  static int calls;
  // CHECK: [&calls = calls] { ++calls; }();
#pragma acc serial copy(calls)
  [] { ++calls; }();
  assert(calls == 1);

  int &alias = calls;
  // CHECK: auto &alias = *alias_address;
#pragma acc serial copy(alias)
  alias += 2;
  assert(calls == 3);
}

static void reducers() {
  int seen = 0;
#pragma offload target(mic)
  {
    // CHECK: int sum = 0;
    cilk::reducer_opadd<int> sum;
    _Cilk_for (int i = 0; i < 5; ++i)
      *sum += i;
    sum += -0.5;
    seen = sum.get_value();
  }
  assert(seen == 10);
}

// Only some uses of this have a scalar that comes back.
#define ON_CARD(...) _Pragma("offload target(mic) in(step)") __VA_ARGS__

static void macros() {
  int step = 2, first = 1, second = 1;
  ON_CARD(first += step++;)
  ON_CARD(second += step + first;)
  assert(step == 2 && first == 3 && second == 6);
}

int main() {
  int cells[4];
  bindings();
  genericLambdas(cells);
  staticLocals();
  reducers();
  macros();
}
