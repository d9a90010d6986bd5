// A routine with `bind` is replaced wherever the device calls it.
// RUN: %offloadcc -O2 %s -o %t && %t
// RUN: %offloadcxx -x c++ -O0 %s -o %t && %t
#include <assert.h>

#pragma acc routine seq
static int onDevice(int X) { return 10 * X; }
#pragma acc routine seq bind(onDevice)
static int either(int X) { return X + 1; }

static int unmarked(int X) { return either(X); }
#pragma acc routine seq
static int twice(int X) { return either(either(X++)) + unmarked(X); }

int main(void) {
  int Result = 0;
#pragma acc serial copyout(Result)
  Result = twice(2) + either(1);
  assert(Result == 200 + 30 + 10);
  assert(twice(2) == 4 + 4);
}
