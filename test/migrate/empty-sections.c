// Null pointers and sections of no elements, which OpenMP does not pass over.
// NO-GCC: GCC 12 lacks `present`.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s
// clang-format off
#include <assert.h>
#include <stdlib.h>

static void weigh(int *values, int *weights, int n) {
  // CHECK: map(to: weights[0:(weights ? n : 0)])
#pragma acc parallel loop copy(values[0:n]) copyin(weights[0:n])
  for (int i = 0; i < n; ++i)
    values[i] += weights ? weights[i] : 1;
}

static int sum(int *part, int count, int *whole, int size) {
  int total = 0;
  // CHECK: map(alloc: part[0:count]) map(present, alloc: whole[0:size])
#pragma acc parallel loop present(part[0:count], whole[0:size]) reduction(+ : total)
  for (int i = 0; i < size; ++i)
    total += whole[i] + (i < count ? part[i] : 0);
  return total;
}

int main(int count, char **words) {
  int values[4] = {0}, weights[4] = {5, 5, 5, 5}, *spare = malloc(sizeof *spare);
  weigh(values, NULL, 4);
  weigh(values, weights, 4);
#pragma acc data copyin(values)
  assert(sum(spare, 0, values, 4) == 24);

  int *extra = NULL, hasExtra = count > 1;
  if (hasExtra)
    extra = calloc(4, sizeof *extra);
#pragma acc enter data copyin(extra[0:4])
#pragma acc update device(extra[0:4])
#pragma acc parallel loop present(extra[0:4])
  for (int i = 0; i < 4; ++i)
    values[i] += hasExtra ? extra[i] : 1;
#pragma acc exit data copyout(extra[0:4])
  assert(values[3] == 7);
  free(spare);
  free(extra);
}
