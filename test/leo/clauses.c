// What each clause and modifier moves, for each kind of variable.
// RUN: %offloadcc -Wno-offload-lost-result -w %s -o %t && %t
// RUN: %offloadcxx -w -O2 -x c++ %s -o %t && %t
// clang-format off
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define KEEP alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)
#define CARD mic:0

__attribute__((target(mic))) int global = 1, shadowed = 1;
__attribute__((target(mic))) static int readShadowed(void) { return shadowed; }
__attribute__((target(mic))) int (*hook)(void);

static void directions(void) {
  int sent = 1, fetched = 1, both = 1, neither = 1, unlisted = 1, seen = 0;
#pragma offload target(CARD), in(sent), out(fetched) inout(both) nocopy(neither)
  {
    seen = sent + 10 * fetched + 100 * both + 1000 * neither;
    sent = fetched = both = neither = unlisted = 2;
  }
  assert(seen == 101 && sent == 1 && neither == 1);
  assert(fetched == 2 && both == 2 && unlisted == 2);
  _Pragma("offload target(mic) in(both) out(both)") ++both;
  assert(both == 3);
}

static void amounts(int n) {
  int vla[n], grid[3][3] = {{0}}, cells[2] = {1, 2}, *one = cells;
  int (*rows)[3] = grid;
  struct Holder { int n, *p; } s = {2, cells}, *ps = &s;
  const char *text = "seven";
  size_t length = 0;
#pragma offload target(mic) out(vla) inout(one) in(text)
  vla[n - 1] = ++*one, length = strlen(text);
  assert(vla[n - 1] == 2 && cells[0] == 2 && one == cells && length == 5);
#pragma offload target(mic) out(grid : length(4))
  grid[1][0] = grid[1][1] = 7;
  assert(grid[1][0] == 7 && grid[1][1] == 0);
#pragma offload target(mic) inout(rows : length(2))
  rows[1][2] = 8;
  assert(grid[1][2] == 8);
#pragma offload target(mic) inout(s) inout(s.p : length(2))
  s.p[1] += s.n++;
#pragma offload target(mic) inout(ps->p : length(2))
  ps->p[1] += ps->n;
  assert(cells[1] == 7 && s.p == cells);
}

static void sections(void) {
  int grid[3][4] = {{0}}, line[8] = {0}, *p = line;
#pragma offload target(mic) out(grid[0:2][1:2], p[1:3:2])
  for (int i = 0; i < 12; ++i)
    grid[i / 4][i % 4] = p[i % 6] = 1;
  assert(grid[1][2] && !grid[1][0] && !grid[0][3] && !grid[2][1]);
  assert(line[1] && !line[2] && line[5] && !line[0]);
#pragma offload target(mic) out(grid[2][:], grid[0:1])
  ;
  assert(grid[2][3] && grid[0][3] && !grid[1][0]);
}

static void modifiers(void) {
  int a[8] = {0, 1, 2, 3, 4, 5, 6, 7}, b[8] = {0}, *p = a + 1, *q = b;
  long seen = 0;
#pragma offload target(mic) in(p : length(2) align(1 << 16))
  seen = (long)p % (1 << 16) + p[1];
  assert(seen == 2);
#pragma offload target(mic) in(p[3:1] : alloc(p[2:4]) free_if(0))
  p[5] = p[3] * 10;
#pragma offload_transfer target(mic) out(p[5:1] : alloc_if(0))
  assert(a[6] == 40);
#pragma offload_transfer target(mic) in(a[2:2] : into(q[4:3]) free_if(0))
#pragma offload_transfer target(mic) out(q[4:2] : into(a[0:2]) alloc_if(0))
  assert(a[0] == 2 && a[1] == 3 && b[4] == 0);
}

static void deviceOnly(void) {
  int host[2] = {3, 4}, *card = 0, *own = 0;
#pragma offload_transfer target(mic) nocopy(card : length(2) KEEP targetptr)
  assert(card);
#pragma offload target(mic) in(host[0:2] : into(card[0:2]) REUSE targetptr)
  card[0] *= card[1];
#pragma offload_transfer target(mic) out(card[0:1] : into(host[1:1]) alloc_if(0) targetptr)
  assert(host[1] == 12);

#pragma offload target(mic) nocopy(own : length(2) KEEP preallocated targetptr)
  own = (int *)malloc(2 * sizeof(int)), own[1] = 9;
#pragma offload_transfer target(mic) out(own[1:1] : into(host[0:1]) REUSE targetptr)
  assert(own && host[0] == 9);
}

static void referenceCounts(void) {
  int data[8] = {1, 2, 3, 4, 5}, *v = data, *w = data + 4, seen = 0;
#pragma offload_transfer target(mic) in(v : length(8) free_if(0))
  data[0] = 10, data[4] = 0;
  // A second allocation reuses the buffer, and copies all the same.
#pragma offload target(mic) in(v : length(1))
  seen = v[0] + v[1];
#pragma offload target(mic) in(w : length(0) REUSE)
  w[0]++;
#pragma offload_transfer target(mic) out(w : length(1) alloc_if(0))
  assert(seen == 12 && data[4] == 6);
#pragma offload target(mic) nocopy(v : length(8) alloc_if(1) free_if(1))
  seen = v[1];
  assert(seen == 0);
}

static int persistence(void) {
  static int *block;
  int a[10] = {1}, visits = 0, seen = 0;
#pragma offload target(mic) in(a) nocopy(block, visits)
  {
    block = block ? block : (int *)calloc(1, sizeof(int));
    a[9] = ++*block, ++visits;
  }
#pragma offload target(mic) in(a : length(3)) nocopy(visits)
  seen = 10 * a[9] + visits;
  return seen;
}

static void globals(void) {
  int seen = 0, (*function)(void) = readShadowed;
  global = shadowed = 5;
#pragma offload target(mic)
  seen = 10 * global++ + readShadowed();
  assert(seen == 51 && global == 6);

  // A pointer to a function leads to the device's build of it, and back.
  int *inside = &shadowed;
#pragma offload target(mic) in(inside, function) out(hook)
  seen = function(), hook = function;
  shadowed = 7;
  assert(seen == 5 && hook == readShadowed);
  hook = 0;
#pragma offload target(mic)
  seen = hook ? -1 : function();
  assert(seen == 5);
}

int main(void) {
  directions();
  amounts(3);
  sections();
  modifiers();
  deviceOnly();
  referenceCounts();
  assert(persistence() == 11);
  assert(persistence() == 21);
  globals();
}
