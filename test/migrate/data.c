// OpenACC's data clauses and routines. Each result needs two memories.
// NO-GCC: GCC 12 lacks the `present` modifier.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// clang-format off
#include <assert.h>
#include <stdlib.h>
// CHECK: #include <omp.h>
#include <openacc.h>

#define N 4

// CHECK: #pragma omp declare target(factor)
int factor = 2;
#pragma acc declare create(factor)
// CHECK-NEXT: #pragma omp declare target
// CHECK-NEXT: int scaled(int x) { return factor * x; }
// CHECK-NEXT: #pragma omp end declare target
#pragma acc routine seq
int scaled(int x) { return factor * x; }

static void counts(int *p) {
  p[0] = 1, factor = 3;
  // CHECK: #pragma omp target enter data map(to: p[:N])
#pragma acc enter data copyin(p[:N])
#pragma acc enter data create(p[:N])
#pragma acc update device(factor)
  // CHECK: #pragma omp target map(present, alloc: p[:N])
#pragma acc serial present(p[:N])
  p[0] = scaled(p[0]);
#pragma acc exit data copyout(p[:N])
  assert(p[0] == 1);
#pragma acc enter data create(p[:N])
  // CHECK: #pragma omp target update from(p[:N])
  // CHECK-NEXT: #pragma omp target exit data map(delete: p[:N])
#pragma acc exit data copyout(p[:N]) finalize
  assert(p[0] == 3 && !acc_is_present(p, 4));

  int zeros[N] = {5, 5};
#pragma acc serial copyout(zero : zeros)
  zeros[0] += 1;
  assert(zeros[0] == 1 && zeros[1] == 0);
#pragma acc serial create(zero : zeros) copyout(zeros)
  zeros[1] += 2;
  assert(zeros[0] == 0 && zeros[1] == 2);
}

static void rows(int n) {
  int grid[N][N] = {0}, **jagged = malloc(n * sizeof *jagged);
  for (int i = 0; i < n; ++i)
    jagged[i] = calloc(n, sizeof(int));
  // CHECK: #pragma omp target enter data map(to: jagged[row][0:n])
#pragma acc data copyin(grid) copy(jagged[0:n][0:n])
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        jagged[i][j] = grid[i][j] = 10 * i + j;
    assert(jagged[1][1] == 0);
    // CHECK: for (long row = 0; row < 2; ++row) {
    // CHECK-NEXT: #pragma omp target update from(grid[1 + row][1:2])
#pragma acc update self(grid[1:2][1:2])
  }
  assert(jagged[2][3] == 23 && grid[2][2] == 22 && !grid[2][3] && !grid[2][0]);
}

struct Vector { int length, *values; };

static void members(int *values) {
  struct Vector v = {N, values};
  values[3] = 0;
#pragma acc data copyin(values[0:N])
  {
    // CHECK: #pragma omp target map(to: v) map(alloc: v.values[:0])
#pragma acc serial
    v.values[v.length - 1] = 9;
    assert(values[3] == 0);
#pragma acc update self(values[3:1])
  }
  assert(values[3] == 9);
}

static void laterSection(int *values) {
  struct Vector v = {N, values};
  values[3] = 0;
#pragma acc data copy(v.values[2:2])
  // CHECK: #pragma omp target {{.*}}v.values[2:2]{{.*}}
#pragma acc kernels
  {
    for (int i = 2; i < N; ++i)
      v.values[i] = i;
    for (int i = 2; i < N; ++i)
      v.values[i] *= 2;
  }
  assert(values[3] == 6);
}

static void leavesInTwoSteps(int *values) {
  struct Pair { int *first; } pair = {values};
#pragma acc enter data copyin(pair, pair.first[0:N])
#pragma acc serial
  pair.first[0] = 8;
#pragma acc exit data copyout(pair.first[0:N])
#pragma acc exit data copyout(pair)
  assert(values[0] == 8 && pair.first == values);
}

static void pointsIntoObject(void) {
  struct { int tag, items[N]; } box = {1, {0}};
  int *items = box.items;
#pragma acc parallel loop
  for (int i = 0; i < N; ++i)
    items[i] = box.tag + box.items[i];
  assert(box.items[3] == 1);
}

static void routines(int *host) {
  // CHECK: int *raw = omp_target_alloc(N * sizeof *raw, omp_get_default_device()), *mapped;
  int *raw = acc_malloc(N * sizeof *raw), *mapped;
  acc_init(acc_device_default);
  // CHECK: assert(omp_get_num_devices() != 0);
  assert(acc_get_device_type() != acc_device_host);
  acc_copyin(host, N * sizeof *host);
  // CHECK: #pragma omp target data use_device_ptr(host)
#pragma acc host_data use_device(host)
  mapped = host;
  assert(mapped == acc_deviceptr(host) && mapped != host);
  // CHECK: #pragma omp target is_device_ptr(raw, mapped)
#pragma acc serial deviceptr(raw, mapped)
  raw[0] = mapped[1] = acc_on_device(acc_device_not_host) + 5;
  acc_copyout(host, N * sizeof *host);
  acc_memcpy_from_device(host, raw, sizeof *raw);
  acc_free(raw);
  assert(host[0] == 6 && host[1] == 6);
}

static void declared(int *p) {
#pragma acc declare copy(p[0:N])
#pragma acc serial
  p[0] = 42;
  assert(p[0] != 42);
}

int main(void) {
  int *heap = calloc(N, sizeof *heap);
  counts(heap);
  rows(N);
  members(heap);
  laterSection(heap);
  leavesInTwoSteps(heap);
  pointsIntoObject();
  routines(heap);
  declared(heap);
  assert(heap[0] == 42);
}
