// Under icc's names addresses are small. A pointer then survives an undeclared
// function, and a number that equals a function's address must stay a number.
// RUN: %{lib}/offloadcc/bin/icc -DLIBRARY -c %s -o %t.o
// RUN: %{lib}/offloadcc/bin/icc -w %s %t.o -o %t && %t
// RUN: %{lib}/offloadcc/bin/icpc -w %s -o %t && %t
#include <assert.h>
#include <stdlib.h>

#ifdef LIBRARY
int *make(void) { return calloc(1, sizeof(int)); }
#else
__attribute__((target(mic))) int marked(void) { return 1; }

#ifdef __cplusplus
template<class T> long halfThere(T value) {
  long half = 0;
#pragma offload target(mic)
  half = value / 2;
  return half;
}
#endif

int main(void) {
  long listed = (long)marked, unlisted = listed, sum = 0;
  struct {
    int low, high;
  } pair = {(int)listed, 0};
  assert(listed < 1L << 31);
#pragma offload target(mic) in(listed)
  sum = listed + unlisted + pair.low + marked();
  assert(sum == 3 * listed + 1);
#ifdef __cplusplus
  assert(halfThere(listed) == listed / 2);
#else
  int *made = make();
  assert(*made == 0);
#endif
}
#endif
