// RUN: %offloadcxx -w -qopenmp %s -o %t && %t | FileCheck %s
// clang-format off
#pragma offload_attribute(push, target(mic))
#include <cassert>
#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <vector>

struct Shape {
  virtual int corners() const { return 0; }
  virtual ~Shape() = default;
};
struct Square : Shape {
  int corners() const override { return 4; }
};
struct Announced {
  explicit Announced(const char *name) { std::cout << "made " << name << '\n'; }
  int uses = 0;
};
Announced both("both");
std::vector<int> kept;
#pragma offload_attribute(pop)

#include "Inputs/scale.h"

Announced hostOnly("host only");

class Buffer {
public:
  explicit Buffer(int count) : count(count), data(new int[count]()) {
#pragma offload_transfer target(mic) in(this : alloc_if(1) free_if(0)) \
    in(data : length(count) free_if(0))
  }
  void add(int amount) {
#pragma offload target(mic) in(this : length(0) alloc_if(0) free_if(0)) \
    in(data : length(0) alloc_if(0) free_if(0))
#pragma omp parallel for
    for (int i = 0; i < count; ++i)
      data[i] += weigh(amount);
  }
  int finish() {
#pragma offload_transfer target(mic) out(this->data : length(count) alloc_if(0)) \
    nocopy(this : free_if(1))
    return data[count - 1];
  }

private:
  int weigh(int amount) const { return amount * count; }
  int count, *data;
};

struct Counter {
  int value = 1;
  void bump() {
#pragma offload target(mic)
    ++value;
  }
};

int main() {
  // CHECK: made both
  // CHECK-NEXT: made host only
  // CHECK-NOT: made host only
  // CHECK: made both
  // CHECK-NOT: made
  for (int round = 0; round < 2; ++round)
#pragma offload target(mic) nocopy(both, kept)
  {
    Square square;
    const Shape &shape = square;
    std::map<std::string, int> table = {{"corners", shape.corners()}};
    kept.push_back(table["corners"] + both.uses++);
    try {
      throw std::accumulate(kept.begin(), kept.end(), 0);
    } catch (int sum) {
      std::cout << "sum " << sum << std::endl;
    }
  }
  // CHECK: sum 4
  // CHECK-NEXT: sum 9
  assert(kept.empty());

  Buffer buffer(3);
  buffer.add(1);
  buffer.add(2);
  assert(buffer.finish() == 9);
  Counter counter;
  counter.bump();
  assert(counter.value == 2);

  int whole[] = {1, 2};
  double reals[] = {0.5};
  assert(scaled(whole, 2, 3) == 6 && scaled(reals, 1, 3.0) == 1.5);
  auto twice = [&](int amount) {
#pragma offload target(mic)
    whole[0] += 2 * amount;
  };
  twice(4);
  assert(whole[0] == 11);
}
