// Data comes back unless the region is proved not to write it.
// RUN: %offloadcxx -O2 %s -o %t && %t
// RUN: %offloadcxx --check %s -o %t.check && %t.check
#include <cassert>

struct View {
  int *data;
  int &operator[](int i) const { return data[i]; }
};

struct Counter {
  mutable int hits = 0;
  void hit() const { ++hits; }
  void hitOnDevice() const {
#pragma acc serial
    hit();
  }
};

static void indirectWrites() {
  int a[4] = {}, b[4] = {}, c[4] = {}, sum = 0;
  View view{a};
  int (&same)[4] = b, *into = c + 1;
  const Counter counter;
#pragma acc serial copy(sum)
  {
    view[2] = 1;
    same[2] = 2;
    into[1] = 3;
    counter.hit();
    sum = a[2] + b[2] + c[2];
  }
  counter.hitOnDevice();
  assert(a[2] == 1 && b[2] == 2 && c[2] == 3 && sum == 6 && counter.hits == 2);
}

static void addOne(const int *from, int *to) {
#pragma acc data copy(from[0 : 4])
#pragma acc parallel loop copy(to[0 : 4])
  for (int i = 0; i < 4; ++i)
    to[i] = from[i] + 1;
}

static void constantViews() {
  static const int table[4] = {1, 2, 3, 4};
  int a[4];
  addOne(table, a);
  addOne(a, a);
  assert(a[3] == 6);
}

static int Limit = 1;

static void scale(int *a, const int &by) {
#pragma acc kernels
  for (int i = 0; i < 3; ++i)
    a[i] *= by;
}

static int storeAndRead(int *p) {
  int seen;
#pragma acc kernels
  {
    *p = 5;
    seen = Limit;
  }
  return seen;
}

static void aliasedScalars() {
  int a[3] = {2, 3, 4};
  scale(a, a[0]);
  assert(a[2] == 16 && storeAndRead(&Limit) == 5);

  double seen[1];
  int count = 1, *p = &count;
#pragma acc data copy(p[0 : 1])
  {
#pragma acc serial
    *p = 8;
#pragma acc kernels
    seen[0] = count;
  }
  assert(seen[0] == 8);
}

struct Step {
  int by, unused[100];
};

[[gnu::noinline]] static void addLater(int *a, int n, Step step) {
#pragma acc parallel loop async(1) copy(a[0 : n])
  for (int i = 0; i < n; ++i)
    a[i] += step.by;
}

static void deadLocals() {
  constexpr int N = 100000;
  static int a[4 * N];
  for (int k = 0; k < 4; ++k)
    addLater(a + k * N, N, {k, {}});
#pragma acc wait
  for (int k = 0; k < 4; ++k)
    assert(a[k * N] == k);
}

int main() {
  indirectWrites();
  constantViews();
  aliasedScalars();
  deadLocals();
}
