// What the compilers of icc's day accepted and Clang does not.
// RUN: %offloadcxx -qopenmp %s -o %t && %t
// RUN: not %offloadcxx -qopenmp -DWRONG -fsyntax-only %s 2>&1 | FileCheck %s
// clang-format off
#include <cassert>

template <class T> struct Base {
  T value = 3;
  T plus(T more) const { return value + more; }
  static T same(T other) { return other; }
};
template <class T> struct Middle : Base<T> {};
template <class T> struct Derived : Middle<T> {
  static T half(T whole) { return same(whole) / 2; }
  T twice() {
    T result = 0;
#pragma offload target(mic)
    result = plus(value);
#ifdef WRONG
    // CHECK: [[#@LINE+1]]:{{.*}} use of undeclared identifier 'velue'
    result += velue;
#endif
    return result;
  }
};

namespace shapes {
template <class T> struct Square { T area(T side); };
template <class T> T cube(T side) { return side * side * side; }
}
using namespace shapes;
template <class T> T Square<T>::area(T side) {
  T result = side;
  {
    int T = side;
    result *= T;
  }
  return T(result);
}
template struct Square<int>;
template int cube<int>(int);

static int one() { return 1; }

static int jumps(int way) {
  switch (way) {
  case 0:
    int first = 2, *second = &first;
    way = *second + 1;
  case 1:
    if (way == 1)
      goto done;
    long third = way;
    way += third;
  }
done:
  return way;
}

int main(int argc, char **argv) {
  assert(Derived<int>().twice() == 6 && Derived<int>::half(8) == 4);
  assert(Square<int>().area(3) == 9 && cube(2) == 8);
  assert(argv > 0 && !(argv <= 0));

const void *address = reinterpret_cast<const void *>(one);
  assert(reinterpret_cast<int (*)()>(address)() == 1);

assert(jumps(0) == 6 && jumps(1) == 1);

  const int size = 4, offset = argc;
  int data[size];
#pragma offload target(mic) out(data)
#pragma omp parallel for default(none) shared(data)
#pragma omp simd
  for (int i = 0; i < size; ++i)
    data[i] = i + offset;
#pragma unroll(2)
  assert(data[3] == 4);
}
