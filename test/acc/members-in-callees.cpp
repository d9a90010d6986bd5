// A member pointer that only a called function follows is the device's too.
// RUN: %offloadcxx -O2 %s -o %t && %t
// RUN: not %t unmapped 2>&1 | FileCheck %s
#include <cassert>
#include <vector>

class Buffer {
public:
  explicit Buffer(int *Cells) : Cells(Cells) {}
  int &operator[](int I) { return Cells[I]; }

private:
  int Padding = 0;
  int *Cells;
};

struct Field : std::vector<char>, Buffer {
  using Buffer::Buffer;
  void clear() {
#pragma acc parallel loop
    for (int I = 0; I < 4; ++I)
      Buffer::operator[](I) = -1;
  }
};

int main(int Count, char **) {
  int *Cells = new int[4]();
  Buffer Data(Cells);
  Field Derived(Cells);
#pragma acc data copy(Cells[0 : 4]) if (Count == 1)
  {
    // CHECK: [[#@LINE+1]]: offload error: the region follows 'Data.Cells', a host pointer
#pragma acc parallel loop
    for (int I = 0; I < 4; ++I)
      Data[I] = I;
    assert(Cells[3] == 0);
  }
  assert(Cells[3] == 3);

#pragma acc data copy(Cells[0 : 4])
  {
    Derived.clear();
    assert(Cells[3] == 3);
  }
  assert(Cells[3] == -1);
  delete[] Cells;
}
