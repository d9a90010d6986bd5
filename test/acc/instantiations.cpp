// Instantiations whose types call for different kernels each get their own.
// RUN: %offloadcxx -std=c++11 -O2 %s -o %t && %t
#include <array>
#include <cassert>

struct Pair {
  double X, Y;
  Pair &operator+=(const Pair &Other) {
    X += Other.X;
    Y += Other.Y;
    return *this;
  }
};

template <class T> T listedSum(const T *Values, int Count) {
  T Sum{};
#pragma acc parallel loop reduction(+ : Sum) copyin(Values[ : Count])
  for (int I = 0; I < Count; ++I)
    Sum += Values[I];
  return Sum;
}

template <class T> struct Series {
  static T foundSum(const T *Values, int Count) {
    T Sum{};
#pragma acc kernels
    for (int I = 0; I < Count; ++I)
      Sum += Values[I];
    return Sum;
  }
};

template <class T> void fetch(T &Data) {
#pragma acc exit data copyout(Data)
}

template <class Indexed> void number(Indexed &Data) {
#pragma acc parallel loop
  for (int I = 0; I < 4; ++I)
    Data[I] = I;
}

template <class Body> void forAll(Body Run) {
#pragma acc parallel loop
  for (int I = 0; I < 4; ++I)
    Run(I);
}

struct Store {
  int *Target;
  void operator()(int I) const { Target[I] = 5; }
};

int main() {
  double Reals[] = {1, 2, 3};
  Pair Pairs[] = {{1, 2}, {3, 4}};
  assert(listedSum(Reals, 3) == 6 && listedSum(Pairs, 2).Y == 6);
  assert(Series<double>::foundSum(Reals, 3) == 6);
  assert(Series<Pair>::foundSum(Pairs, 2).X == 4);

  int One = 0;
#pragma acc enter data copyin(One, Reals)
#pragma acc serial present(One, Reals)
  Reals[2] = One = 9;
  fetch(One);
  fetch(Reals);
  assert(One == 9 && Reals[2] == 9);

  std::array<int, 4> Held{};
  int Cells[4] = {}, *Pointer = Cells;
  number(Held);
  number(Pointer);
  assert(Held[3] == 3 && Cells[3] == 3);

#pragma acc data copy(Cells)
  {
    forAll(Store{Pointer});
    forAll([=](int I) { Pointer[I] += I; });
    assert(Cells[3] == 3);
  }
  assert(Cells[3] == 8);
}
