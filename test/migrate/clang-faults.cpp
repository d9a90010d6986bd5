// Each function would meet a fault of Clang 22's in its plainest translation.
// lib/Migrate/ClangFaults.h describes them.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// clang-format off
#include <cassert>
#include <vector>

struct Pair { int x, y; };
static Pair pairOf(int i) { return {i, 2 * i}; }

static void memberOfResult() {
  int sum = 0;
  // CHECK: #pragma omp target map(tofrom: sum)
  // CHECK-NEXT: #pragma omp teams distribute parallel for reduction(+: sum)
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 4; ++i)
    sum += pairOf(i).y;
  assert(sum == 12);
}

static void lengths(int *p, int n) {
  // CHECK: #pragma omp target enter data map(to: p[0:(n > 2 ? n : 2)])
#pragma acc data copy(p[0:n > 2 ? n : 2])
#pragma acc serial
  p[1] = 5;
  [=] {
    // CHECK: #pragma omp target enter data map(to: p[0:n])
#pragma acc data copy(p[0:n])
#pragma acc serial
    p[1] += 1;
  }();
  assert(p[1] == 6);
}

// CHECK: #pragma omp declare target link(scale)
static int scale = 1;
#pragma acc declare copyin(scale)
static int scaled(int x) { return scale * x; }

static void staticVariable() {
  int first, second;
  scale = 10;
#pragma acc serial copyout(first)
  first = scaled(2);
#pragma acc update device(scale)
#pragma acc serial copyout(second)
  second = scaled(2);
  assert(first == 2 && second == 20);
}

static void deferredReduction() {
  int sum = 0;
  // CHECK: #pragma omp target teams distribute parallel for reduction(+: sum)
#pragma acc parallel loop reduction(+ : sum) async
  for (int i = 0; i < 100; ++i)
    sum += i;
#pragma acc wait
  assert(sum == 4950);
}

static void localArray() {
  int picked[64];
  // CHECK: #pragma omp simd safelen(16)
#pragma omp simd
  for (int i = 0; i < 64; ++i) {
    const int both[2] = {i, -i};
    picked[i] = both[i % 3 == 0];
  }
  assert(picked[3] == -3 && picked[4] == 4);
}

int histogram[10];

static void sectionOfGlobal() {
  // CHECK: #pragma omp target map(tofrom: histogram[2:5])
  // CHECK-NEXT: #pragma omp teams distribute parallel for reduction(+: histogram[2:5])
#pragma acc parallel loop reduction(+ : histogram[2:5])
  for (int i = 0; i < 50; ++i)
    ++histogram[2 + i % 5];
  assert(histogram[3] == 10);
}

struct Point { int x, y; };
struct Path { Point points[2]; };

static void memberAtAnOffset(int at) {
  Path path = {{{1, 2}, {3, 4}}};
  int seen = 0;
  // CHECK: #pragma omp parallel num_threads(1)
#pragma acc serial copy(seen)
  seen = (*(path.points + at)).y;
  assert(seen == 4);
}

// CHECK: #pragma omp declare target(sumOfSizes)
__attribute__((target(mic))) static int sumOfSizes() {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 4; ++i) {
    std::vector<int> some(i);
    sum += some.size();
  }
  return sum;
}

// The host's step is 0, by which Clang would divide.
static void stepOnTheDevice() {
  int step[1] = {}, cells[8] = {};
#pragma acc data create(step)
  {
#pragma acc serial
    step[0] = 2;
#pragma acc parallel loop copy(cells)
    for (int i = 0; i < 8; i += step[0])
      cells[i] = 1;
  }
  assert(cells[6] == 1 && cells[7] == 0);
}

int main() {
  stepOnTheDevice();
  memberAtAnOffset(1);
  int cells[4] = {};
  memberOfResult();
  lengths(cells, 4);
  staticVariable();
  deferredReduction();
  localArray();
  sectionOfGlobal();
  int sum;
#pragma offload target(mic) out(sum)
  sum = sumOfSizes();
  assert(sum == 6);
}
