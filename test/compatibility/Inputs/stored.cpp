// Both dialects in C++. PART gives each build's functions their own names.
#define JOIN(a, b) a##_##b
#define NAMED(a, b) JOIN(a, b)

namespace {

template <typename Body> void forEach(int N, Body Step) {
#pragma acc parallel loop
  for (int I = 0; I < N; ++I)
    Step(I);
}

struct Squares {
  int Values[8];

  int sum() {
    int Total = 0, *P = Values;
#pragma acc data create(P[0 : 8])
    {
      forEach(8, [=](int I) { P[I] = I * I; });
#pragma acc parallel loop present(P[0 : 8]) reduction(+ : Total)
      for (int I = 0; I < 8; ++I)
        Total += P[I];
    }
    return Total;
  }
};

// clang-format off
template <typename T> T twice(T X) {
  T Result = 0;
#pragma offload target(mic) in(X) out(Result)
  Result = 2 * X;
  return Result;
}
// clang-format on

} // namespace

/// 0 + 1 + 4 + ... + 49
extern "C" int NAMED(PART, acc)() { return Squares{}.sum(); }
extern "C" int NAMED(PART, leo)() { return twice(20) + twice(0.5); }
