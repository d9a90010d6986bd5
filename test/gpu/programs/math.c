// libm on a GPU agrees with the host's, as calls and as LLVM's intrinsics.
// REQUIRES: cuda-toolkit
// RUN: %gpucc -O2 %s -o %t -lm && %simt %t | FileCheck %s
// RUN: %gpucc -O2 -fno-math-errno %s -o %t -lm && %simt %t | FileCheck %s
// RUN: %if system-libc %{ %gpucc -O2 -ffast-math %s -o %t -lm && %simt %t | FileCheck %s %}
#include <complex.h>
#include <stdio.h>
#include <tgmath.h>

enum { Results = 43, Samples = 24 };

#define EVALUATE(Name, Real)                                                   \
  __attribute__((target(mic))) static void Name(Real X, double *Out) {         \
    int Exponent;                                                              \
    double Whole;                                                              \
    Real Small = 1 / (1 + X), All[Results] = {sin(X),                          \
                                              cos(X),                          \
                                              tan(Small),                      \
                                              sin(X * X * X * X * X * X),      \
                                              asin(Small),                     \
                                              acos(Small),                     \
                                              atan(X),                         \
                                              atan2(X, Small),                 \
                                              sinh(Small),                     \
                                              cosh(Small),                     \
                                              tanh(X),                         \
                                              exp(Small),                      \
                                              exp2(-Small),                    \
                                              expm1(Small),                    \
                                              log(X),                          \
                                              log2(X),                         \
                                              log10(X),                        \
                                              log1p(X),                        \
                                              pow(X, Small),                   \
                                              pow(X, (Real)2),                 \
                                              sqrt(X),                         \
                                              cbrt(X),                         \
                                              hypot(X, Small),                 \
                                              erf(Small),                      \
                                              tgamma(1 + Small),               \
                                              fmod(X * 1024, (Real)0.75),      \
                                              floor(X),                        \
                                              ceil(X),                         \
                                              round(X),                        \
                                              lround(X),                       \
                                              fmin(X, Small),                  \
                                              ldexp(X, 3),                     \
                                              frexp(X, &Exponent),             \
                                              modf(X, &Whole),                 \
                                              fabs(X + Small * I),             \
                                              creal(exp(Small * I)),           \
                                              cimag(sqrt(-X + I)),             \
                                              cimag(sin(Small + I)),           \
                                              cimag(cos(Small + I)),           \
                                              creal(pow(Small + I, Small))};   \
    All[Results - 1] = Exponent + Whole;                                       \
    for (int K = 0; K < Results; ++K)                                          \
      Out[K] = All[K];                                                         \
  }

EVALUATE(evaluateFloat, float)
EVALUATE(evaluateDouble, double)

static int countWrong(const double *Got, const double *Wanted, double Tolerance,
                      double X) {
  int Wrong = 0;
  for (int K = 0; K < Results; ++K)
    if (!(fabs(Got[K] - Wanted[K]) <= Tolerance * (1 + fabs(Wanted[K])))) {
      printf("result %d at %g is %.17g, not %.17g\n", K, X, Got[K], Wanted[K]);
      ++Wrong;
    }
  return Wrong;
}

int main(void) {
  int Wrong = 0;
  for (int Sample = 0; Sample < Samples; ++Sample) {
    // Few digits, so that the sixth power is exact.
    double X = ldexp(1 + 2 * (Sample % 3), Sample / 3 - 2);
    double Floats[Results], Doubles[Results], Wanted[Results];
#pragma offload target(mic) out(Floats, Doubles)
    {
      evaluateFloat(X, Floats);
      evaluateDouble(X, Doubles);
    }
    evaluateFloat(X, Wanted);
    Wrong += countWrong(Floats, Wanted, 2e-6, X);
    evaluateDouble(X, Wanted);
    Wrong += countWrong(Doubles, Wanted, 4e-15, X);
  }
  printf("%d wrong\n", Wrong); // CHECK: {{^}}0 wrong
}
