// Private copies are whole objects, and the host works out their bounds.
// RUN: %offloadcxx -O2 %s -o %t && env OFFLOADCC_CPU_THREADS=3 %t | FileCheck %s
// RUN: %offloadcxx -DREFUSED --lint -Xclang -verify %s
#include <cstdio>

struct Count {
  long N;
};
struct Hits : Count {
  double Weight[2];
};
struct Totals : Hits {
  long N;
};
struct Cell {
  int Value = 7;
};
struct Shape {
  int First, Levels;
};

static void sections(const Shape *S, int *Table, Cell *Cells) {
  int Out[50], First = S->First;
#pragma acc parallel loop gang firstprivate(                                   \
    Table[S->First : S->Levels]) private(Cells[0 : S -> Levels])
  for (int I = 0; I < 50; I++)
    Out[I] = Table[First + I % 2] + Cells[I % 3].Value;
  std::printf("%d %d\n", Out[48], Out[49]);
}

int main() {
  Totals T{{{1}, {2, 3}}, 4};
#pragma acc parallel loop reduction(+ : T)
  for (int I = 0; I < 90000; I++) {
    T.Count::N += 1;
    T.Weight[I % 2] += 2;
    T.N += 3;
  }
  std::printf("%ld %g %g %ld\n", T.Count::N, T.Weight[0], T.Weight[1], T.N);
  // CHECK: 90001 90002 90003 270004

  static Cell Large[300][300];
  int Seen[4];
#pragma acc parallel loop gang private(Large)
  for (int I = 0; I < 4; I++)
    Seen[I] = Large[299][I].Value;
  std::printf("%d %d\n", Seen[0], Seen[3]);
  // CHECK: 7 7

  int Table[] = {0, 0, 10, 20, 0};
  Cell Cells[3] = {{1}, {2}, {3}};
  Shape S = {2, 3};
  sections(&S, Table, Cells);
  // CHECK: 17 27

#ifdef REFUSED
  union {
    int Whole;
    float Real;
  } Either = {};
  // expected-error@+1 {{cannot reduce 'Either', as it holds a union}}
#pragma acc parallel reduction(+ : Either)
  Either.Whole += 1;
#endif
}
