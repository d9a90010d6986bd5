// Each iteration has its own locals, however the loop is vectorised.
// RUN: %offloadcxx -w -O3 %s -o %t && %t | FileCheck %s
#include <algorithm>
#include <cstdio>

constexpr int N = 4096;
static float A[N], B[N], Out[N];
static int Which[N];

struct Pair {
  float Part[2];
};
union Bits {
  float Real;
  unsigned char Byte[4];
};
static float pick(float X, float Y, int K) {
  float Both[2] = {X, Y};
  return Both[K];
}

#define CHECK_AS(Directive, ...)                                               \
  do {                                                                         \
    _Pragma(Directive) for (int I = 0; I < N; I++) { __VA_ARGS__; }            \
    int Wrong = 0;                                                             \
    for (int I = 0; I < N; I++) {                                              \
      float Got = Out[I];                                                      \
      __VA_ARGS__;                                                             \
      Wrong += Got != Out[I];                                                  \
      Out[I] = -7;                                                             \
    }                                                                          \
    if (Wrong)                                                                 \
      std::printf("line %d: %d wrong\n", __LINE__, Wrong);                     \
  } while (0)
#define CHECK(...)                                                             \
  CHECK_AS("acc parallel loop", __VA_ARGS__);                                  \
  CHECK_AS("acc kernels", __VA_ARGS__);                                        \
  CHECK_AS("ivdep", __VA_ARGS__)

int main() {
  for (int I = 0; I < N; I++) {
    A[I] = I;
    B[I] = -I * 0.5f;
    Which[I] = I % 3 == 0;
  }
  CHECK(const float T[2] = {A[I], B[I]}; Out[I] = T[Which[I]]);
  CHECK(const Pair T = {{A[I], B[I]}}; Out[I] = T.Part[Which[I]]);
  CHECK(const Bits T = {A[I]}; Out[I] = T.Byte[2 + Which[I]]);
  CHECK(Out[I] = Pair{{A[I], B[I]}}.Part[Which[I]]);
  CHECK(const float X = A[I], Y = B[I]; const float *const T[] = {&X, &Y};
        Out[I] = *T[Which[I]]);
  CHECK(float X = A[I], Y = B[I]; (Which[I] ? X : Y) = 1; Out[I] = X + Y);
  CHECK(Out[I] = std::max(std::min(A[I], 99.f), std::max(B[I], A[I] - 50)));
  CHECK(Out[I] = pick(A[I], B[I], Which[I]));
  CHECK(const float T[2] = {A[I], B[I]}; float Sum = 0;
        for (int J = 0; J < 40; J++) Sum += T[(Which[I] + J / 7) % 2];
        Out[I] = Sum);

  // A gang's scratch, reached through a pointer.
#pragma acc parallel num_gangs(2)
  {
    float Scratch[2], *To = Scratch;
#pragma acc loop gang
    for (int I = 0; I < N; I++) {
      To[0] = A[I];
      To[1] = B[I];
      Out[I] = To[Which[I]];
    }
  }
  for (int I = 0; I < N; I++)
    if (Out[I] != (Which[I] ? B[I] : A[I]))
      return std::printf("line %d\n", __LINE__);
  std::puts("done");
  // CHECK-NOT: line
  // CHECK: done
}
