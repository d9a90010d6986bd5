// A kernel's variables may be references or copies, and the code cannot tell.
// RUN: %offloadcxx -w -O2 %s -o %t && %t
// RUN: %offloadcxx -w -O0 --check %s -o %t && %t
#include <cassert>
#include <cstring>
#include <type_traits>

struct Pair {
  typedef int Number;
  int X, Y;
  int which() { return 1; }
  int which() const { return 2; }
};
namespace space {
Pair Shared{1, 2};
}
int Counter = 0;

template <class T> int declared(T Whole, T &Alias) {
  int Seen = 0, Row[3] = {};
#pragma acc serial copy(Seen, Whole, Alias)
  {
    static_assert(std::is_same<decltype(Whole), T>::value, "");
    static_assert(std::is_same<decltype(Alias), T &>::value, "");
    static_assert(std::is_same<decltype((Whole)), T &>::value, "");
    static_assert(std::is_same<decltype(Row), int[3]>::value, "");
    static_assert(std::is_same<decltype(space::Shared), Pair>::value, "");
    decltype(space::Shared)::Number One = 1;
    decltype(Whole) Copy = Whole;
    decltype(auto) Deduced = Whole;
    decltype(auto) Same = Alias;
    auto Get = [&]() -> decltype(auto) { return Whole; };
    static_assert(std::is_same<decltype(Get()), T>::value, "");
    Copy = Deduced = T();
    Same = Whole;
    Seen = One + !std::memcmp(&Whole, &Alias, sizeof(T));
  }
  return Seen;
}

template <class T> bool signature() {
  char Text[64];
#pragma offload target(mic) out(Text)
  std::strcpy(Text, __PRETTY_FUNCTION__);
  return !std::strcmp(Text, __PRETTY_FUNCTION__);
}

void byValue(int &Number) {
  int Seen = 0;
#pragma offload target(mic)
  {
    decltype(Number) Alias = Number;
    Alias = 8;
    Seen = Number;
  }
  assert(Seen == 8);
}

void lambdas() {
  static int Calls = 0;
  int Seen[3];
#pragma acc serial copy(Counter, Calls) copyout(Seen)
  {
    auto Step = [=]() mutable { return ++Counter + ++Calls; };
    auto Read = [] { return Counter; };
    Step();
    Step();
    Seen[0] = Read();
    Seen[1] = [] { return sizeof __func__; }();
    Seen[2] = sizeof __func__;
  }
  assert(Counter == 2 && Calls == 2 && Seen[0] == 2);
  assert(Seen[1] == sizeof "operator()" && Seen[2] == sizeof "lambdas");

  Pair Object{};
  assert([=] {
    int Chosen = 0;
    _Pragma("acc serial copy(Chosen)") Chosen = Object.which();
    return Chosen;
  }() == 2);
}

struct Owner {
  int Value = 20;
  int both() {
    int Sum = 0;
#pragma acc serial copy(Sum)
    {
      Sum = [this] { return Value; }();
      Sum += [=, this] { return ++Value; }();
    }
    return Sum + Value;
  }
};

void rows(int Count) {
  typedef double Row[Count];
  int Size = 0;
#pragma acc serial copy(Size)
  Size = sizeof(Row);
  assert(Size == 8 * Count);
}

int main() {
  Pair Target{};
  long Number = 0;
  assert(declared(Pair{3, 4}, Target) == 2 && Target.Y == 4);
  assert(declared(5L, Number) == 2 && Number == 5);
  assert(signature<int>() && signature<Pair>());
  int Value = 1;
  byValue(Value);
  lambdas();
  assert(Owner().both() == 62);
  rows(3);
}
