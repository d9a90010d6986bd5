// Runs each generated nest with and without its directives, and compares.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef unsigned long T;
enum { WIDTH = 48, ZONE = 8192, POOL = 3 * ZONE, PAGE = 4096 };
enum layout { APART, OVERLAPPING, GUARDED };

struct input {
  int n, m, ld, off;
  T *pool, *a, *b, *c;
  T *rows[3][WIDTH];
};

// n, m, ld, off, and how far b lies from a where they may overlap.
static const int shapes[][5] = {
    {23, 9, 9, 0, ZONE},  {17, 20, 23, 1, ZONE}, {19, 7, 6, -1, ZONE},
    {21, 5, -5, 3, ZONE}, {13, 11, 0, 2, ZONE},  {20, 8, 8, 1, 0},
    {22, 6, 7, 0, 1},     {18, 10, 10, 2, -9},   {0, 4, 4, 1, ZONE},
    {5, 0, 1, 0, ZONE},   {1, 1, 1, -2, ZONE},
};

#pragma acc routine seq
static T mix(T x, T y) { return x * 7 + (y >> 3); }

static long least[3], greatest[3];

static long touch(int array, long index) {
  least[array] = index < least[array] ? index : least[array];
  greatest[array] = index > greatest[array] ? index : greatest[array];
  return index;
}

static void prepare(struct input *in, T *pool, const int *shape,
                    enum layout layout) {
  T state = 1;
  for (int i = 0; i < POOL; i++)
    pool[i] = (state = state * 6364136223846793005 + 1442695040888963407) >> 20;
  *in = (struct input){shape[0], shape[1], shape[2], shape[3], pool};
  in->a = pool + ZONE / 2;
  in->b = in->a + (layout == OVERLAPPING ? shape[4] : ZONE);
  in->c = in->a + 2 * ZONE;
  // The rows of a table come in order, in reverse, or scattered.
  int step = in->off > 1 ? 5 : in->off == 1 ? WIDTH - 1 : 1;
  for (int array = 0; array < 3; array++) {
    least[array] = POOL;
    greatest[array] = -POOL;
    for (int row = 0; row < WIDTH; row++)
      in->rows[array][row] =
          pool + array * ZONE + (row + 1) * step % WIDTH * WIDTH;
  }
}

// Gives the nest only the elements that the serial run touched, up against a
// page that it may not read.
static T run_guarded(T (*nest)(struct input *), struct input in, int at_end) {
  enum { SPAN = ZONE * sizeof(T) };
  static char *blocks;
  if (!blocks) {
    blocks = mmap(0, 7 * SPAN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int array = 0; array < 3; array++)
      mprotect(blocks + (2 * array + 1) * SPAN, SPAN, PROT_READ | PROT_WRITE);
  }
  T **pointers[] = {&in.a, &in.b, &in.c}, *homes[] = {in.a, in.b, in.c};
  long sizes[3];
  for (int array = 0; array < 3; array++) {
    T *block = (T *)(blocks + (2 * array + 1) * SPAN);
    long count = greatest[array] - least[array] + 1;
    sizes[array] = count > 0 ? count * sizeof(T) : 0;
    *pointers[array] = count <= 0
                           ? block - ZONE / 2
                           : block + (at_end ? ZONE - count : 0) - least[array];
    memcpy(*pointers[array] + least[array], homes[array] + least[array],
           sizes[array]);
  }
  T result = nest(&in);
  for (int array = 0; array < 3; array++)
    memcpy(homes[array] + least[array], *pointers[array] + least[array],
           sizes[array]);
  return result;
}

struct nest {
  T (*serial)(struct input *), (*parallel)(struct input *);
  enum layout layout;
};

static struct nest nests[1000];
static int nest_count;

#define CASE(number, layout)                                                   \
  __attribute__((constructor)) static void add##number(void) {                 \
    nests[number] = (struct nest){serial##number, parallel##number, layout};   \
    nest_count++;                                                              \
  }

static int agrees(struct nest nest, const int *shape, int at_end) {
  static T expected[POOL], actual[POOL];
  struct input first, second;
  prepare(&second, actual, shape, nest.layout);
  prepare(&first, expected, shape, nest.layout);
  T wanted = nest.serial(&first);
  T result = nest.layout == GUARDED ? run_guarded(nest.parallel, second, at_end)
                                    : nest.parallel(&second);
  return result == wanted && !memcmp(expected, actual, sizeof actual);
}

int main(void) {
  int differences = 0;
  for (int number = 0; number < nest_count; number++)
    for (unsigned shape = 0; shape < sizeof shapes / sizeof *shapes; shape++)
      if (!agrees(nests[number], shapes[shape], 0) ||
          (nests[number].layout == GUARDED &&
           !agrees(nests[number], shapes[shape], 1))) {
        printf("parallel%d differs with shape %u\n", number, shape);
        differences++;
      }
  printf("%d nests, %d differences\n", nest_count, differences);
  return differences != 0;
}
