// An installed library wraps the user's lambdas in a class of its own, whose
// instantiations have one size and an argument that is no type.
// RUN: rm -rf %t && split-file %s %t
// RUN: %offloadcxx -O2 -isystem %t/library %t/main.cpp -o %t/main && %t/main

//--- library/each.h
enum class Level { Gang, Vector };
template <class Body, class Tag, Level> struct Adapter;
#define DEFINE_ADAPTER(LEVEL)                                                  \
  template <class Body, class Tag> struct Adapter<Body, Tag, Level::LEVEL> {   \
    Body Wrapped;                                                              \
    void operator()(int I) const { Wrapped(I); }                               \
  }
DEFINE_ADAPTER(Gang);
DEFINE_ADAPTER(Vector);

template <class Functor> void launch(int Count, Functor Each) {
#pragma acc parallel loop copyin(Each)
  for (int I = 0; I < Count; ++I)
    Each(I);
}

template <class Body> void forEach(int Count, Body Wrapped) {
  launch(Count, Adapter<Body, void, Level::Vector>{Wrapped});
}

//--- main.cpp
#include <cassert>
#include <each.h>

int main() {
  int Counts[8] = {};
  double Halves[8] = {};
  int *Count = Counts;
  double *Half = Halves;
#pragma acc data copy(Counts, Halves)
  {
    forEach(8, [=](int I) { Count[I] = I; });
    forEach(8, [=](int I) { Half[I] = I / 2.0; });
  }
  assert(Counts[7] == 7 && Halves[7] == 3.5);
}
