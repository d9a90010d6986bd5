// RUN: %offloadcc -O2 -w %s -o %t -lm && %t
#include <assert.h>
#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#undef I

struct Moments {
  double Sum;
  int Counts[2];
};

static void operators(void) {
  int Sum = 5, And = -1, Or = 0, Xor = 0;
  long Product = 3;
  signed char Most = -100;
  unsigned Least = 4000000000U;
  float Largest = -1e30f;
  bool All = true, Any = false;
#pragma acc parallel loop num_gangs(30) reduction(+ : Sum)                     \
    reduction(* : Product) reduction(max : Most, Largest)                      \
        reduction(min : Least) reduction(& : And) reduction(| : Or)            \
            reduction(^ : Xor) reduction(&& : All) reduction(|| : Any)
  for (int I = 1; I <= 20; I++) {
    Sum += I;
    Product *= I % 2 + 1;
    Most = Most > -I ? Most : -I;
    Largest = fmaxf(Largest, -I);
    Least = Least < 3000000000U + I ? Least : 3000000000U + I;
    And &= ~(1 << I);
    Or |= 1 << I;
    Xor ^= I;
    All = All && I < 21;
    Any = Any || I == 20;
  }
  assert(Sum == 215 && Product == 3072 && Most == -1 && Largest == -1);
  assert(Least == 3000000001U && Or == 0x1ffffe && And == ~Or && Xor == 20);
  assert(All && Any);
}

static void aggregates(int Bins) {
  double complex Turn = 0;
  int Grid[2][3] = {{1}}, *Histogram = calloc(Bins + 1, sizeof(int));
  struct Moments Both = {1, {0, 0}}, *Member = calloc(1, sizeof *Member);
#pragma acc parallel loop num_gangs(3)                                         \
    reduction(+ : Turn, Grid, Histogram[1 : Bins], Both, Member->Sum)
  for (int Index = 0; Index < 60; Index++) {
    Turn += 1 + 2 * _Complex_I;
    Grid[Index % 2][Index % 3]++;
    Histogram[1 + Index % Bins]++;
    Both.Sum += 0.5;
    Both.Counts[Index % 2]++;
    Member->Sum += 2;
  }
  assert(Turn == 60 + 120 * _Complex_I && Grid[0][0] == 11 && Grid[1][2] == 10);
  assert(Histogram[0] == 0 && Histogram[1] == 15 && Histogram[Bins] == 15);
  assert(Both.Sum == 31 && Both.Counts[1] == 30 && Member->Sum == 120);
  free(Histogram);
  free(Member);
}

static void levels(void) {
  int Rows[8], Row, Whole = 0, Unlisted = 0, Inner = 0;
#pragma acc parallel num_gangs(3)
  {
#pragma acc loop gang reduction(+ : Whole)
    for (int I = 0; I < 8; I++) {
      Row = I;
#pragma acc loop vector reduction(+ : Row)
      for (int J = 0; J < 100; J++)
        Row += J;
      Rows[I] = Row;
      Whole += Row;
    }
  }
  assert(Rows[7] == 4957 && Whole == 8 * 4950 + 28);

  // nvc finds a reduction that is missing, or is only on the inner loop.
#pragma acc parallel loop num_gangs(3)
  for (int I = 0; I < 50; I++) {
    Unlisted += 2;
#pragma acc loop reduction(+ : Inner)
    for (int J = 0; J < 4; J++)
      Inner++;
  }
  assert(Unlisted == 100 && Inner == 200);

  // The result goes to the device's copy, where there is one.
  Whole = 1;
#pragma acc data copy(Whole)
  {
#pragma acc parallel loop reduction(+ : Whole)
    for (int I = 0; I < 10; I++)
      Whole += 1;
    assert(Whole == 1);
  }
  assert(Whole == 11);
}

int main(void) {
  operators();
  aggregates(4);
  levels();
}
