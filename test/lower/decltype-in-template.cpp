// A `decltype` that does not depend on the template's arguments names the
// template's variable, and not the instantiation's.
// RUN: %offloadcxx -O2 %s -o %t && %t
#include <cassert>
#include <type_traits>

template <class Type> static Type total(Type Step, long Rows) {
  long Count = 2 * Rows, Last[1] = {0};
  short OnlyItsType = 0;
  Type Sum = 0;
#pragma acc parallel loop reduction(+ : Sum)
  for (decltype(Count) I = 0; I < Count; ++I) {
    int Inner = 1;
    decltype(Inner) Copy = Inner;
    decltype(Last) Own = {I};
    static_assert(sizeof(decltype(OnlyItsType)) == 2, "");
    static_assert(!std::is_reference<decltype(Last)>::value, "");
    Sum += Step * Copy + Own[0] - I + Last[0];
  }
  return Sum;
}

int main() { assert(total(1, 5) == 10 && total(0.5, 4) == 4); }
