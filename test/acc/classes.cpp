// RUN: %offloadcxx -std=c++17 -O2 %s -o %t && %t
#include <algorithm>
#include <cassert>
#include <complex>
#include <vector>

namespace settings {
double Scale = 2;
} // namespace settings

template <class T> class Buffer {
public:
  explicit Buffer(int Count) : Count(Count), Values(new T[Count]()) {
#pragma acc enter data copyin(this, Values[0 : Count])
  }
  ~Buffer() {
#pragma acc exit data delete (Values[0 : Count], this)
    delete[] Values;
  }

  void add(T Amount) {
#pragma acc parallel loop present(Values)
    for (int I = 0; I < this->Count; ++I)
      at(I) += Amount;
  }

  T total() const {
    T Sum = T();
#pragma acc parallel loop reduction(+ : Sum) present(this)
    for (int I = 0; I < Count; ++I)
      Sum += Values[I];
    return Sum;
  }

  T onHost() const { return Values[0]; }

private:
  T &at(int Index) { return Values[Index]; }

  int Count;
  T *Values;
};

struct Tally {
  int Hits = 0, Cells[4] = {1, 2, 3, 4};
  static int Bonus;

  void run() {
#pragma acc parallel loop reduction(+ : Hits)
    for (int I = 0; I < 4; ++I)
      Hits += Cells[I] + Tally::Bonus;
  }
};
int Tally::Bonus = 10;

template <class Body> void forAll(int Count, Body Run) {
#pragma acc parallel loop
  for (int I = 0; I < Count; ++I)
    Run(I);
}

template <bool Doubles> int pick(int Plain, int Extra) {
  int Result = 0;
#pragma acc serial copy(Result)
  if constexpr (Doubles)
    Result = 2 * Extra;
  else
    Result = Plain;
  return Result;
}

template <class T> void neverInstantiated(T *P) {
#pragma acc parallel loop copy(P[0 : 4])
  for (int I = 0; I < 4; ++I)
    P[I] = 0;
}

static void lambdas() {
  std::vector<double> Store(8, 1.0);
  double *P = Store.data();
  int *Q = new int[8]();
#pragma acc data copy(Store.data()[0 : 8], Q[0 : 8])
  {
    forAll(8, [=](int I) { P[I] += I; });
    forAll(8, [=](int I) { Q[I] = P[I]; });
    assert(P[7] == 1 && Q[7] == 0);
  }
  assert(P[7] == 8 && Q[7] == 8);

  const int Limit = 5;
  constexpr double Floor = 2;
  auto Clamp = [&](auto Offset) {
#pragma acc parallel loop copy(P[0 : 8])
    for (auto I = 0; I < 8; ++I) {
      int Window[Limit] = {Limit};
      auto Scaled = [&] { return settings::Scale * P[I]; };
      P[I] = std::max(Floor, Scaled()) + std::min(Limit, Window[0]) + Offset;
    }
  };
  Clamp(1);
  Clamp(0.5);
  assert(P[0] == 21.5);
  delete[] Q;
}

static void references(int (&Array)[3], int &Sum, const int &Step) {
#pragma acc kernels
  for (int I = 0; I < 3; ++I)
    Sum += Array[I] += Step;
}

int main() {
  Buffer<int> Whole(10);
  Buffer<std::complex<double>> Complex(4);
  Whole.add(3);
  Complex.add({1, 2});
  assert(Whole.total() == 30 && Whole.onHost() == 0);
  assert(Complex.total() == std::complex<double>(4, 8));

  Tally Counter;
  Counter.run();
  assert(Counter.Hits == 50);
  assert(pick<true>(1, 4) == 8 && pick<false>(1, 4) == 1);
  lambdas();

  int Array[3] = {1, 2, 3}, Sum = 0;
  references(Array, Sum, 1);
  assert(Sum == 9 && Array[2] == 4);
}
