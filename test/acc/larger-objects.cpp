// An object that is larger than its static type is present whole, or is an error.
// RUN: %offloadcxx -O2 %s -o %t && %t
// RUN: not %t virtual 2>&1 | FileCheck %s --check-prefix=VIRTUAL
// RUN: not %t derived 2>&1 | FileCheck %s --check-prefix=DERIVED
#include <cassert>
#include <string_view>

struct Shape {
  virtual int area() const { return 1; }
};
struct Dot : Shape {
  int area() const override { return 0; }
};
struct Square : Shape {
  long side = 3;
  int area() const override { return side * side; }
};

static int areaOf(const Shape &shape) {
  int area;
  // VIRTUAL: larger-objects.cpp:[[#@LINE+1]]: offload error: the region uses more of 'shape'
#pragma acc serial copyout(area)
  area = shape.area();
  return area;
}

template <class Derived> struct Source {
  int value;
  void fetch() {
    // DERIVED: larger-objects.cpp:[[#@LINE+1]]: offload error: the region uses more of 'this'
#pragma acc serial
    value = static_cast<Derived *>(this)->produce();
  }
};
struct Constant : Source<Constant> {
  int produce() { return 4; }
};
struct Stored : Source<Stored> {
  int stored = 5;
  int produce() { return stored; }
};

int main(int count, char **words) {
  std::string_view fault = count > 1 ? words[1] : "";
  Square square;
  Stored stored;
  Constant constant;
  constant.fetch();
  assert(areaOf(Shape()) == 1 && areaOf(Dot()) == 0);
#pragma acc data copyin(square) if (fault != "virtual")
  assert(areaOf(square) == 9);
#pragma acc data copy(stored) if (fault != "derived")
  stored.fetch();
  assert(stored.value == 5 && constant.value == 4);
}
