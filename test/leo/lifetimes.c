// What each clause allocates and frees by default, and what lasts on a device.
// RUN: %offloadcc -w %s -o %t && env OFFLOADCC_CPU_MEMORY=16M OFFLOADCC_CPU_PROCS=12 %t
// clang-format off
#include <assert.h>
#include <offload.h>
#include <stdlib.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define KEEP alloc_if(1) free_if(0)

/// The device's value, or 0 if it has no buffer, as a new one is zero.
static int peek(int *p) {
  int seen = -1;
#pragma offload target(mic) nocopy(p : length(1) alloc_if(1) free_if(1))
  seen = *p;
  return seen;
}

static void defaults(int *p) {
  *p = 5;
#pragma offload_transfer target(mic) in(p)
  assert(peek(p) == 0);
#pragma offload_transfer target(mic) in(p : free_if(0))
  assert(peek(p) == 5);
#pragma offload_transfer target(mic) nocopy(p)
  assert(peek(p) == 5);
#pragma offload_transfer target(mic) in(p : alloc_if(0))
  assert(peek(p) == 0);
#pragma offload target(mic) nocopy(p : alloc_if(1))
  *p = 6;
  assert(peek(p) == 6);
#pragma offload_transfer target(mic) out(p : alloc_if(0))
  assert(*p == 6 && peek(p) == 0);
#pragma offload target(mic) inout(p : free_if(0))
  ++*p;
  assert(peek(p) == 7);
#pragma offload target(mic) inout(p : alloc_if(0))
  ++*p;
  assert(*p == 8 && peek(p) == 0);
#pragma offload_transfer target(mic) in(p : KEEP) if(0)
  assert(peek(p) == 0);
}

__attribute__((target(mic))) int table[2] = {1, 2}, *remembered;

static void modifiersLeaveVariablesAlone(int n) {
  int scalar = 1, array[2] = {2}, vla[n], seen = 0;
  vla[0] = 3, table[0] = 4;
#pragma offload_transfer target(mic) in(scalar, array, vla, table : alloc_if(0) free_if(1))
#pragma offload target(mic) nocopy(scalar, array, vla, table : alloc_if(1))
  seen = 1000 * scalar + 100 * array[0] + 10 * vla[0] + table[0];
  assert(seen == 1234);
}

static int globalPointer(int first) {
  int seen = 0;
#pragma offload target(mic) nocopy(remembered, table)
  {
    if (first)
      remembered = &table[1];
    seen = ++*remembered;
  }
  return seen;
}

/// Nothing of one invocation's locals is left for the next.
static int freshLocals(void) {
  int count = 9, pair[2] = {1, 9}, seen = 0;
#pragma offload target(mic) nocopy(count) in(pair[0:1])
  seen = ++count + pair[0] + ++pair[1];
  return seen;
}

static void statuses(void) {
  _Offload_status result;
  char *large = malloc(32 << 20);
  int ran = 0;
  OFFLOAD_STATUS_INIT(result);
#pragma offload target(mic) if(0) status(result)
  ran = 1;
  assert(ran == 1 && result.result == OFFLOAD_DISABLED);
#pragma offload target(mic) out(large : length(32 << 20)) status(result)
  ran = 2;
  assert(ran == 1 && result.result == OFFLOAD_OUT_OF_MEMORY);
}

static void library(void) {
  int first = rand(), second = rand(), drawn = 0, agree = 0;
  srand(1);
  rand();
#pragma offload target(mic)
  {
    drawn = rand();
    srand(7);
    agree = sysconf(_SC_NPROCESSORS_ONLN) == 16 && get_nprocs() == 16 &&
            omp_get_num_procs() == 12 && sysconf(_SC_PAGESIZE) == 4096;
  }
  assert(drawn == first && rand() == second && agree);
}

int main(void) {
  defaults(malloc(sizeof(int)));
  modifiersLeaveVariablesAlone(2);
  table[1] = 50;
#pragma offload target(mic) nocopy(table)
  table[1] = 2;
  assert(globalPointer(1) == 3 && globalPointer(0) == 4 && !remembered);
  for (int call = 0; call < 3; ++call)
    assert(freshLocals() == 3);
  statuses();
  library();
}
