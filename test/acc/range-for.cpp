// A range-based `for` is shared out like a counted one, and a region may use a
// structured binding from outside it.
// RUN: %offloadcxx -std=c++20 -O2 -Werror=offload-sequential-loop -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// RUN: %offloadcxx -std=c++20 --emit-source %s -o %t.cpp && g++ -std=c++20 -fsyntax-only -I%{include} %t.cpp
#include <array>
#include <cassert>
#include <span>
#include <tuple>
#include <vector>

struct Pair {
  int First, Second;
};

// CHECK-LABEL: arrays:
static void arrays() {
  int Values[100], Grid[4][5] = {}, Value_index = 3;
  long Sum = 0;
  // CHECK: [[#@LINE+2]], Loop is parallel: gang
#pragma acc parallel loop
  for (int &Value : Values)
    Value = Value_index;
#pragma acc parallel loop reduction(+ : Sum)
  for (int Value : Values) {
    if (Value < 0)
      continue;
    Sum += Value++;
  }
  assert(Sum == 300 && Values[99] == 3);
#pragma acc parallel loop gang
  for (auto &Row : Grid)
#pragma acc loop vector
    for (auto &Cell : Row)
      Cell += 7;
  assert(Grid[3][4] == 7 && Grid[0][0] == 7);

  Pair Pairs[2] = {{1, 2}, {3, 4}};
#pragma acc parallel loop
  for (auto &[Left, Right] : Pairs)
    Left += Right;
  assert(Pairs[1].First == 7);
}

template <class Range> static long total(const Range &Items) {
  long Sum = 0;
#pragma acc parallel loop reduction(+ : Sum)
  for (const auto &Item : Items)
    Sum += Item;
  return Sum;
}

static void containers() {
  std::array<int, 3> Three = {1, 2, 3};
  std::vector<short> Many(1000, 2), None;
  short *Data = Many.data();
  std::span<short> Half(Data + 500, 500);
  assert(total(Three) == 6);
#pragma acc data copy(Data[0 : 1000])
  {
    assert(total(Half) == 1000 && total(None) == 0);
#pragma acc parallel loop
    for (short &Each : Half)
      Each = 5;
  }
  assert(Many[499] == 2 && Many[500] == 5 && Many[999] == 5);
}

static void bindings() {
  int Out[4] = {};
  auto [Scale, Target] = std::tuple(3, +Out);
  Pair Both = {10, 0};
  auto &[Base, Sum] = Both;
#pragma acc parallel loop copy(Target[0 : 4]) reduction(+ : Sum)
  for (int I = 0; I < 4; ++I) {
    Target[I] = Base + Scale * I;
    Sum += I;
  }
  assert(Out[3] == 19 && Both.Second == 6);

  auto Add = [&](int I) { Out[I] += Both.First; };
#pragma acc parallel loop
  for (int I = 0; I < 4; ++I)
    Add(I);
  assert(Out[0] == 20 && Out[3] == 29);
}

int main() {
  arrays();
  containers();
  bindings();
}
