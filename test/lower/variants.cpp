// Each instantiation finds its own code, though its arguments have no name, the
// same name, or a name that comes later.
// RUN: %offloadcxx -O2 %s -o %t && %t
// RUN: %offloadcxx -std=c++20 -O0 --check %s -o %t && %t
// RUN: %offloadcxx --emit-source %s -o %t.cpp
// RUN: FileCheck %s < %t.cpp
// RUN: g++ -w %t.cpp -I%{include} -L%{lib} -Wl,-rpath,%{lib} -loffloadcc -o %t.gcc && %t.gcc
// CHECK: {{^ *}}if constexpr
#include <array>
#include <cstdlib>
#include <utility>

static void check(bool Holds) {
  if (!Holds)
    std::abort();
}

// An array's clause has a dimension, and a scalar's has none.
template <class Source> int first(Source Get) {
  int Result = 0;
  auto &Data = Get();
#pragma acc serial copyin(Data) copy(Result)
  Result = *(const int *)&Data + sizeof Data;
  return Result;
}

template <class... Sources> int last(Sources... All) {
  auto &Data = (All(), ...);
  int Result = 0;
#pragma acc serial copyin(Data) copy(Result)
  Result = sizeof Data;
  return Result;
}

template <class Holder> int held(const Holder &Both) {
  auto &Data = Both[0]();
  int Result = 0;
#pragma acc serial copyin(Data) copy(Result)
  Result = sizeof Data;
  return Result;
}

template <int Rank> struct Shape {
  int Data[Rank];
};
template <> struct Shape<0> {
  int Data;
};
template <class Unused, int Rank> struct Solver {
  int size();
};
template <class Other, int Renamed> int Solver<Other, Renamed>::size() {
  Shape<Renamed> Mine = {};
  auto &Data = Mine.Data;
  int Result = 0;
#pragma acc serial copyin(Data) copy(Result)
  Result = sizeof Data;
  return Result;
}

template <template <class> class Holder> int chosen() {
  Holder<int> Mine = {};
  auto &Data = Mine.Data;
  int Result = 0;
#pragma acc serial copyin(Data) copy(Result)
  Result = sizeof Data;
  return Result;
}
template <class T> struct Single {
  T Data;
};
template <class T> struct Triple {
  T Data[3];
};

template <class Unnamed> int member(Unnamed Object) {
  int Result = 0;
#pragma acc serial copyin(Object.Data) copy(Result)
  Result = sizeof Object.Data;
  return Result;
}

static int One = 1, Three[3] = {2};

template <class T> int through(T &Data) {
  return first([&]() -> T & { return Data; });
}

struct Late {
  int &operator()() const { return One; }
};
struct Later {
  auto &operator()() const { return Three; }
};
template <int Rank> struct Stored {
  Shape<Rank> Mine = {};
  auto &operator()() { return Mine.Data; }
};

#define BOTH                                                                   \
  first([]() -> auto & { return One; }) +                                      \
      first([]() -> auto & { return Three; })

int main() {
  check(BOTH == 5 + 14);
  check(through(One) == 5 && through(Three) == 14);
  check(first(Late()) == 5 && first(Later()) == 14);
  check(first(Stored<0>()) == 4 && first(Stored<2>()) == 8);
  check(last(Late(), Later()) == 12 && last(Later(), Late()) == 4);
  check(last(Late()) == 4);
  check(held(std::array<Late, 1>()) == 4 && held(std::array<Later, 1>()) == 12);
  Later Plain[1];
  check(held(Plain) == 12 && held(&Plain[0]) == 12);
  check(Solver<int, 0>().size() == 4 && Solver<int, 5>().size() == 20);
  {
    struct Local {
      int &operator()() { return One; }
    };
    check(first(Local()) == 5);
  }
  {
    struct Local {
      auto &operator()() { return Three; }
    };
    check(first(Local()) == 14);
  }
  check(chosen<Single>() == 4 && chosen<Triple>() == 12);
  struct {
    int Data;
  } Short = {};
  struct {
    int Data[2];
  } Long = {};
  check(member(Short) == 4 && member(Long) == 8);
  auto Generic = [](auto &Data) {
    int Result = 0;
#pragma acc serial copyin(Data) copy(Result)
    Result = sizeof Data;
    return Result;
  };
  check(Generic(One) == 4 && Generic(Three) == 12);
#pragma acc data copyin(One)
  check(first([]() -> auto & { return Three; }) == 14);
}
