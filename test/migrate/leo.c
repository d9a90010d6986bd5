// LEO's clauses, marks and `__MIC__`.
// NO-GCC: GCC 12 lacks `omp_get_mapped_ptr`.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s --match-full-lines
// clang-format off
#include <assert.h>
#include <offload.h>
#include <stdlib.h>
#include <string.h>

#define KEEP alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)

// CHECK: int gain = 1;
// CHECK-NEXT: #pragma omp declare target(gain)
// CHECK-NEXT: #pragma omp declare target
// CHECK-NEXT: int amplify(int x) {
// CHECK-NEXT: if (!omp_is_initial_device()) {
// CHECK: } else {
__attribute__((target(mic))) int gain = 1;
__declspec(target(mic)) int amplify(int x) {
#ifdef __MIC__
  return gain * x;
#else
  return -1;
#endif
}

static void directions(void) {
  int sent = 1, fetched = 1, unlisted = 1, sum = 99;
  const char *text = "seven";
  gain = 2;
  // CHECK: #pragma omp target map(to: sent) map(from: fetched) map(always, to: text[0:strlen(text) + 1], gain) map(tofrom: unlisted)
#pragma offload target(mic) in(sent) out(fetched) in(text, gain)
  {
    fetched = amplify(++sent) + strlen(text);
    unlisted = 2;
  }
  assert(sent == 1 && fetched == 9 && unlisted == 2 && amplify(1) == -1);

  // The device's copy starts as zero.
  // CHECK: sum = 0;
  // CHECK-NEXT: #pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom: sum)
#pragma offload target(mic) out(sum)
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 5; ++i)
    sum += i;
  assert(sum == 10);
}

static void buffers(int *p, int n, int card, int last) {
  int seen = 0;
  // CHECK: #pragma omp target enter data device(device_of_card(card)) map(always, to: p[0:n])
#pragma offload_transfer target(mic : card) in(p : length(n) KEEP)
  p[0] = 10;
  // `in` copies, though the buffer is there.
#pragma offload target(mic : card) in(p : length(1) REUSE)
  p[1] = seen = p[0];
  assert(seen == 10 && p[1] == 0);
  // CHECK: #pragma omp target device(device_of_card(card)) map(always, from: p[0:n])
  // CHECK-NEXT: p[2] = 3;
  // CHECK-NEXT: #pragma omp target exit data device(device_of_card(card)) if(last) map(release: p[0:n])
#pragma offload target(mic : card) out(p : length(n) alloc_if(0) free_if(last))
  p[2] = 3;
  assert(p[1] == 10 && p[2] == 3);
}

static void sections(int *q) {
  int line[8] = {0}, *p = line, from[2] = {4, 5}, seen = 0;
#pragma offload target(mic) out(p[1:3:2])
  for (int i = 0; i < 6; ++i)
    p[i] = 1;
  assert(line[1] && !line[2] && line[5] && !line[0]);

#pragma offload target(mic) in(from[0:2] : into(q[1:2]))
  seen = q[2];
  assert(seen == 5);
}

static void strided(void) {
  int rows[4][2] = {{1, 2}, {0}, {3, 4}}, packed[2][2], seen = 0;
#pragma offload target(mic) in(rows[0:2:2][0:2] : into(packed[0:2][0:2]))
  seen = 10 * packed[0][1] + packed[1][0];
  assert(seen == 23);

  int there = 0;
#pragma offload target(mic) in(seen : into(there)) out(seen)
  seen = there + 1;
  assert(seen == 24);
}

// What is not sent starts as zero.
static void unsent(int *p, int n) {
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, seen = -1;
  // CHECK: device_create_zeroed(&grid, sizeof grid, omp_get_default_device());
#pragma offload target(mic) in(grid : length(4))
  seen = 10 * grid[1][0] + grid[1][1];
  assert(seen == 40);

  int visits = 50;
  for (int round = 0; round < 3; ++round)
#pragma offload target(mic) nocopy(visits)
    seen = ++visits;
  assert(seen == 3);

  p[0] = p[1] = 9;
  // CHECK: const long n_value = n++;
#pragma offload target(mic) out(p : length(n++))
  p[0] += 1;
  assert(p[0] == 1 && p[1] == 0 && n == 3);
}

static void locals(void) {
  int table[2] = {1, 2}, *block, seen = 0;
  // CHECK: #pragma omp target enter data map(alloc: table)
#pragma offload_transfer target(mic) in(table)
  table[1] = 50;
#pragma offload target(mic) nocopy(table, block)
  block = malloc(sizeof *block), *block = table[1];
#pragma offload target(mic) nocopy(block)
  seen = *block, free(block);
  assert(seen == 2);
}

int main(void) {
  // CHECK: int *heap = _mm_malloc(4 * sizeof *heap, 64);
  int *heap = _mm_malloc(4 * sizeof *heap, 64);
  memset(heap, 0, 4 * sizeof *heap);
  assert(_Offload_number_of_devices() > 0);
  directions();
  buffers(heap, 4, -1, 1);
  sections(heap);
  strided();
  unsent(heap, 2);
  locals();
  _mm_free(heap);
}
