// Templates, members and lambdas.
// NO-GCC: GCC 12 lacks the `present` modifier.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// clang-format off
#include <cassert>
#include <vector>

template <class T> class Buffer {
public:
  explicit Buffer(int count) : count(count), values(new T[count]()) {
    // CHECK: #pragma omp target enter data map(to: this[:1], values[0:count])
#pragma acc enter data copyin(this, values[0:count])
  }
  ~Buffer() {
#pragma acc exit data delete(values[0:count], this)
    delete[] values;
  }
  void add(T amount) {
#pragma acc parallel loop present(values[0:count])
    for (int i = 0; i < count; ++i)
      values[i] += amount;
  }
  T total() const {
    T sum = T();
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < count; ++i)
      sum += values[i];
    return sum;
  }
  void neverCalled() {
    // CHECK: #pragma omp target update from(values[0:count])
#pragma acc update self(values[0:count])
  }
  T onHost() const { return values[0]; }

private:
  int count;
  T *values;
};

template <class T, int N> void neverInstantiated(T *p) {
  // CHECK: #pragma omp target teams distribute parallel for map(from: p[0:N])
#pragma acc parallel loop copyout(p[0:N])
  for (int i = 0; i < N; ++i)
    p[i] = 0;
}

template <class Body> void forAll(int count, Body run) {
#pragma acc parallel loop
  for (int i = 0; i < count; ++i)
    run(i);
}

struct View {
  int *cells;
  int &operator[](int i) const { return cells[i]; }
};

// The region's text only reads the array, which must still come back.
static void writesThroughView() {
  int cells[8] = {}, seen[8];
  View view{cells};
#pragma acc parallel loop
  for (int i = 0; i < 8; ++i) {
    view[i] = i;
    seen[i] = cells[i];
  }
  assert(cells[7] == 7 && seen[7] == 7);
}

static void increment(std::vector<int> &from, std::vector<int> &to) {
  int *a = from.data(), *b = to.data();
  // CHECK: device_enter_overlaps({{.*}});
#pragma acc parallel loop copyin(a[0:4]) copyout(b[0:4])
  for (int i = 0; i < 4; ++i) {
    int value = a[i];
    b[i] = value + 1;
  }
}

static void twoKernelsThroughView(int n, int step) {
  int cells[8] = {}, *source = new int[8]();
  View view{cells};
#pragma acc kernels copyin(source[0:n > step ? n : step])
  {
    for (int i = 0; i < 8; ++i)
      cells[i] = source[i] + i;
#pragma acc loop independent
    for (int i = 0; i < 8; ++i)
      view[i] += step;
  }
  assert(cells[7] == 8);
}

int main() {
  twoKernelsThroughView(8, 1);
  std::vector<int> inPlace(4);
  increment(inPlace, inPlace);
  assert(inPlace[3] == 1);
  writesThroughView();
  Buffer<int> whole(10);
  Buffer<double> reals(4);
  whole.add(3);
  reals.add(0.5);
  assert(whole.total() == 30 && reals.total() == 2 && whole.onHost() == 0);

  std::vector<double> store(8, 1);
  double *p = store.data();
  // CHECK: auto *store_data_start = store.data();
  // CHECK-NEXT: #pragma omp target data map(tofrom: store_data_start[0:8])
#pragma acc data copy(store.data()[0:8])
  {
    forAll(8, [=](int i) { p[i] += i; });
    assert(p[7] == 1);
  }
  assert(p[7] == 8);
}
