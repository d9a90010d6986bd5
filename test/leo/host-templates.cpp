// What a template has under __MIC__ need only compile if the device runs it.
// RUN: %offloadcxx %s -o %t && %t
// RUN: not %offloadcxx -DREACHED %s -o %t 2>&1 | FileCheck %s
#include <cassert>

template <class T> T twice(T value) {
#ifdef __MIC__
  // CHECK: host-templates.cpp:[[#@LINE+1]]: use of undeclared identifier 'timer'
  *timer = value;
#endif
  return 2 * value;
}

int main() {
  int result = twice(2);
#pragma offload target(mic)
#ifdef REACHED
  result = twice(result);
#else
  result += 1;
#endif
  assert(result == 5);
}
