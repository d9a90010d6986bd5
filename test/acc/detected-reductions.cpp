// A reduction that no clause lists gives what the plain loop gives, down to
// NaNs, the signs of zeros, and the calls that are made.
// RUN: %offloadcxx -w -O2 %s -o %t && env OFFLOADCC_CPU_THREADS=4 %t | FileCheck %s
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>

constexpr int N = 100000;
static double X[N];
static int Done[N];

static bool visit(int *Marks, int I) {
  Marks[I] = 1;
  return I != 10;
}
static int narrowMax(int A, int B) { return A > B ? A : B; }

template <class Type> static bool same(Type A, Type B) {
  return std::memcmp(&A, &B, sizeof A) == 0 || (A != A && B != B);
}

#define CHECK(Type, First, ...)                                                \
  do {                                                                         \
    Type M = First;                                                            \
    _Pragma("acc kernels") for (int I = 0; I < N; I++) { __VA_ARGS__; }        \
    Type Got = M;                                                              \
    M = First;                                                                 \
    for (int I = 0; I < N; I++) {                                              \
      __VA_ARGS__;                                                             \
    }                                                                          \
    if (!same(Got, M))                                                         \
      std::printf("line %d: %g, not %g\n", __LINE__, double(Got), double(M));  \
  } while (0)

static void extremes(double First) {
  CHECK(double, First, M = M > X[I] ? M : X[I]);
  CHECK(double, First, M = X[I] >= M ? X[I] : M);
  CHECK(double, First, if (X[I] > M) M = X[I]);
  CHECK(double, First, if (X[I] < M) M = X[I]);
  CHECK(double, First, M = std::max(M, X[I]));
  CHECK(double, First, M = std::min(X[I], M));
  CHECK(double, First, M = std::fmax(M, X[I] - 1));
  CHECK(double, First, M = std::fmin(X[I] + 1, M));
}

int main() {
  for (double Odd : {double(NAN), -0.0, 0.0})
    for (int At : {0, N / 3, N - 1}) {
      for (int I = 0; I < N; I++)
        X[I] = I < N / 2 ? -0.0 : 0.0;
      X[7] = std::isnan(Odd) ? 5 : -0.0;
      X[At] = Odd;
      for (double First : {-1.0, 1.0, double(NAN)})
        extremes(First);
    }
  std::fill_n(X, N, NAN);
  extremes(NAN);

  std::fill_n(X, N, -0.0);
  CHECK(double, -0.0, M += X[I]);
  CHECK(double, 0.0, M -= X[I]);
  CHECK(long, -5, M = narrowMax(M, -I - 2));
  CHECK(long, 1L << 40, M = narrowMax(M, 3));
  CHECK(unsigned short, 9, if ((signed char)I < M) M = (signed char)I);
  CHECK(bool, true, M -= I < 3);
  CHECK(int, 5, if (I < 0) M = M && I);

  bool Fine = true;
#pragma acc kernels
  for (int I = 0; I < N; I++)
    Fine = Fine && visit(Done, I);
  std::printf("%d after %td calls\n", Fine, std::count(Done, Done + N, 1));
  // CHECK-NOT: line
  // CHECK: 0 after 11 calls
}
