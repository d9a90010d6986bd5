// A scalar that `kernels` writes comes back if anything may read it.
// RUN: %offloadcxx -w -fopenmp -O2 %s -o %t && %t | FileCheck %s
#include <cstdio>

static int Data[2] = {3, 7};
static void show(int Value) { std::printf("%d\n", Value); }
static void showAtExit(int *Value) { show(*Value); }
static void fail() { throw 0; }
static void clear(const int &Value) { const_cast<int &>(Value) = 7; }

#define SET(Variable) _Pragma("acc kernels") Variable = Data[1]

int main(int Count, char **) {
  // CHECK-COUNT-9: {{^7$}}
  int InType = 1;
  SET(InType);
  typedef char Row[InType];
  show(sizeof(Row));

  int InHandler = 1;
  try {
    SET(InHandler);
    fail();
    InHandler = 2;
  } catch (int) {
    show(InHandler);
  }

  int InClause = 1;
  SET(InClause);
#pragma omp parallel num_threads(1) firstprivate(InClause)
  show(InClause);

  int PastPrivate = 1;
  SET(PastPrivate);
#pragma omp parallel num_threads(1) private(PastPrivate)
  PastPrivate = 2;
  show(PastPrivate);

  int PastRegion = 1;
  SET(PastRegion);
#pragma acc parallel
  PastRegion = 2;
  show(PastRegion);

  int InClosure = 1;
  auto Later = [&] { show(InClosure); };
  SET(InClosure);
  Later();

  int AtLabel = 1;
Again:
  if (AtLabel == 7)
    show(AtLabel);
  SET(AtLabel);
  if (Count--)
    goto Again;

  {
    int InCleanup __attribute__((cleanup(showAtExit))) = 1;
    SET(InCleanup);
  }

  int ByCast = 1;
#pragma acc kernels
  clear(ByCast);
  show(ByCast);
}
