// C++ on a GPU, with no marks on the library's templates.
// RUN: %gpucxx -O2 %s -o %t && %simt %t | FileCheck %s
// RUN: %gpucxx -O0 -g %s -o %t && %simt %t | FileCheck %s
#include <algorithm>
#include <complex>
#include <cstdio>
#include <memory>
#include <numeric>
#include <vector>

#pragma offload_attribute(push, target(mic))
struct Shape {
  virtual ~Shape() = default;
  virtual int corners() const = 0;
};
struct Triangle : Shape {
  int corners() const override { return 3; }
};
struct Square : Shape {
  int corners() const override { return 4; }
};

std::vector<int> Table(5, 7);

int nextTicket(int First) {
  static int Ticket = First;
  return Ticket++;
}
#pragma offload_attribute(pop)

int main(int Count, char **) {
  int Corners, Median, Sum, Ticket;
#pragma offload target(mic)
  {
    std::unique_ptr<Shape> Either;
    if (Count == 1)
      Either = std::make_unique<Square>();
    else
      Either = std::make_unique<Triangle>();
    Corners = Either->corners();

    std::vector<int> Values;
    for (int I = 0; I < 41; ++I)
      Values.push_back(I * 17 %
                       41); // NOLINT(performance-inefficient-vector-operation)
    std::sort(Values.begin(), Values.end());
    Median = Values.at(20 * Count);
    nextTicket(10 * Count);
    Ticket = nextTicket(0);
  }
#pragma offload target(mic) nocopy(Table)
  Sum = std::accumulate(Table.begin(), Table.end(), 0);
  std::printf("%d %d %d %d\n", Corners, Median, Sum,
              Ticket); // CHECK: 4 20 35 11

  struct alignas(256) Line {
    char First;
  };
  long Offset;
#pragma offload target(mic)
  {
    Line *volatile Lines = new Line[Count];
    Offset = reinterpret_cast<long>(Lines) % 256;
    delete[] Lines;
  }
  std::printf("%ld\n", Offset); // CHECK-NEXT: {{^}}0

  std::complex<float> Z[300];
#pragma acc parallel loop copyout(Z)
  for (int I = 0; I < 300; ++I)
    Z[I] = std::complex<float>(I, 1) * std::complex<float>(0, Count);
  std::printf("%g %g\n", Z[299].real(), Z[299].imag()); // CHECK-NEXT: -1 299
}
