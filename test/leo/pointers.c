// Pointers that are not plain arrays: to functions, to nothing, to rows, and
// those that a region is not told about.
// RUN: %offloadcc -w %s -o %t && %t
// RUN: %offloadcxx -w -O2 -x c++ %s -o %t && %t
// clang-format off
#include <assert.h>
#include <stdlib.h>

#define KEEP alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)

#pragma offload_attribute(push, target(mic))
typedef int (*Function)(void);
int side = 1;
static int which(void) { return side; }
int negated(void) { return -side; }
Function chosen;
#pragma offload_attribute(pop)

static int callThere(Function function) {
  int seen = 0;
#pragma offload target(mic : 0) in(function) out(seen) signal(&seen)
  seen = function ? function() : 0;
#pragma offload_wait target(mic : 0) wait(&seen)
  return seen;
}

static void functions(void) {
  side = 2;
  assert(callThere(which) == 1 && callThere(negated) == -1 && callThere(0) == 0);
  Function back = 0;
  chosen = negated;
#pragma offload_transfer target(mic) in(chosen)
#pragma offload target(mic) nocopy(chosen) out(back)
  back = chosen() == -1 ? which : 0;
  assert(back == which && back() == 2);
}

static void untyped(void) {
  int data[2] = {3, 4}, seen = 0;
  void *bytes = data, *handle = 0;
#pragma offload target(mic) in(bytes : length(sizeof data)) out(handle)
  handle = malloc(sizeof(int)), *(int *)handle = ((int *)bytes)[1];
#pragma offload target(mic) in(handle)
  seen = *(int *)handle, free(handle);
  assert(seen == 4);

  // In no clause, the value goes both ways.
  void *made = 0;
#pragma offload target(mic)
  made = calloc(1, sizeof(int));
  void *copy = made;
#pragma offload target(mic)
  seen = *(int *)copy + 7, free(copy);
  assert(made && seen == 7);
}

// Exactly two rows exist, so counting n * n of them would crash.
static void variableRows(int n) {
  float (*rows)[n] = (float (*)[n])calloc(2 * n, sizeof(float));
#pragma offload target(mic) inout(rows : length(2 * n))
  rows[1][n - 1] += 1;
#pragma offload target(mic) inout(rows : length(2))
  rows[1][n - 1] += 2;
  assert(rows[1][n - 1] == 3);
}

static int sumOfFirsts(int **buffers) {
  int sum = 0;
  for (int i = 0; i < 2; ++i) {
    int *p = buffers[i];
#pragma offload target(mic) nocopy(p : length(1) REUSE)
    sum += p[0];
  }
  return sum;
}

static void plainNocopy(void) {
  int one = 1, ten = 10, *p = &one, *q = &ten, *both[] = {p, q}, seen = 0;
#pragma offload_transfer target(mic) in(p, q : length(1) KEEP)
  one = ten = 0;
  assert(sumOfFirsts(both) == 11);
  // Once a clause has set the device's pointer, it stays.
  p = q;
#pragma offload target(mic) nocopy(p)
  seen = *p;
  assert(seen == 1);
#pragma offload_transfer target(mic) nocopy(both[0:2] : extent(0:1) free_if(1))
}

#ifdef __cplusplus
struct Holder {
  int *p, bonus;
  int first() {
    int seen = 0;
#pragma offload_transfer target(mic) in(p : length(1) KEEP)
    *p = 0;
#pragma offload target(mic) nocopy(p)
    seen = *p + bonus;
    return seen;
  }
};
#endif

int main(void) {
  functions();
  untyped();
  variableRows(1 << 16);
  plainNocopy();
#ifdef __cplusplus
  int five = 5;
  assert((Holder{&five, 2}.first() == 7));
#endif
}
