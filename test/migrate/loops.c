// OpenACC's loops and compute constructs.
// REQUIRES: omp-offload
// RUN: %{same} %s -O1 | FileCheck %s --match-full-lines
// clang-format off
#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { N = 300 };
static double grid[N][N], line[N];

static void saxpy(int n, float a, const float *restrict x, float *restrict y) {
  // CHECK: #pragma omp target teams distribute parallel for map(tofrom: y[0:n]) map(to: x[0:n])
#pragma acc kernels
  for (int i = 0; i < n; ++i)
    y[i] += a * x[i];
}

static void mayOverlap(int n, const float *from, float *to) {
  // CHECK: #pragma omp target map(tofrom: to[0:n]) map(to: from[0:n])
  // CHECK-NEXT: #pragma omp parallel for if({{.*}}from + n{{.*}})
#pragma acc kernels
  for (int i = 0; i < n; ++i)
    to[i] = from[i] + 1;
}

static void levels(void) {
  int i, j;
  double sum, most = 0;
  // CHECK: #pragma omp target teams distribute parallel for collapse(2)
  // CHECK-NEXT: for (int r = 0; r < N; ++r)
  // CHECK-NEXT: for (int c = 0; c < N; ++c)
#pragma acc parallel loop
  for (int r = 0; r < N; ++r)
#pragma acc loop
    for (int c = 0; c < N; ++c)
      grid[r][c] = r + c;

  // CHECK: #pragma omp target teams distribute private(sum, j) reduction(max: most) map(to: grid)
  // CHECK: #pragma omp parallel for simd reduction(+: sum)
#pragma acc parallel loop gang num_gangs(N) vector_length(64)
  for (i = 0; i < N; ++i) {
    sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (j = 0; j < N; ++j)
      sum += grid[i][j];
    line[i] = sum;
    most = fmax(most, sum);
  }
  assert(line[1] == N * (N + 1) / 2 && most == line[N - 1]);
}

static void timeLoop(void) {
  int steps = 0;
  double change = 1, next[N];
  // CHECK: #pragma omp target data map(tofrom: next, line)
  // CHECK-NEXT: while (change > 1e-3 && steps < 5) {
  // CHECK: #pragma omp target teams distribute parallel for reduction(max: change)
  // CHECK: #pragma omp target teams distribute parallel for
#pragma acc kernels
  while (change > 1e-3 && steps < 5) {
    change = 0;
    for (int i = 1; i < N - 1; ++i) {
      next[i] = (line[i - 1] + line[i + 1]) / 4;
      change = fmax(change, fabs(next[i] - line[i]));
    }
    for (int i = 1; i < N - 1; ++i)
      line[i] = next[i];
    ++steps;
  }
  assert(steps == 5);
}

static void scalars(void) {
  int kept = 7, found = 0, counted = 0;
  // CHECK: #pragma omp target teams distribute parallel for private(kept) map(tofrom: found, counted)
  // CHECK: #pragma omp atomic
#pragma acc parallel loop copy(found)
  for (int i = 0; i < N; ++i) {
    kept = i * 2;
    if (kept == 10)
      found = 1;
#pragma acc atomic update
    counted++;
  }
  assert(kept == 7 && found && counted == N);

  // OpenMP would pass a mapped scalar by value.
  // CHECK: #pragma omp target data map(tofrom: kept)
  // CHECK: #pragma omp target map(tofrom: kept)
#pragma acc data copy(kept)
  {
#pragma acc serial
    kept += 1;
    assert(kept == 7);
  }
  assert(kept == 8);
}

static void inOrder(void) {
  unsigned long total = 0;
  // OpenMP cannot count this one.
  // CHECK: #pragma omp target map(tofrom: total)
  // CHECK-NEXT: for (unsigned i = N - 1; i < N; --i)
#pragma acc parallel loop reduction(+ : total)
  for (unsigned i = N - 1; i < N; --i)
    total += i;
  assert(total == N * (N - 1) / 2);

  // A gang's scratch space is not for its threads to share.
  // CHECK: #pragma omp target
  // CHECK-NOT: {{.*}}parallel for{{.*}}
  // CHECK: assert(line[N - 1] == N);
#pragma acc parallel
  {
    double scratch[2], *to = scratch;
#pragma acc loop gang
    for (int i = 0; i < N; ++i) {
      to[0] = i, to[1] = 1;
      line[i] = to[0] + to[1];
    }
  }
  assert(line[N - 1] == N);
}

int main(void) {
  float x[4] = {1, 2, 3, 4}, y[4] = {0};
  saxpy(4, 2, x, y);
  mayOverlap(4, y, x);
  assert(x[3] == 9);
  levels();
  timeLoop();
  scalars();
  inOrder();
}
