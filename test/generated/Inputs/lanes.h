// Runs each nest of generate-lanes with and without its directives, and compares.
#include <stdio.h>
#include <string.h>
#include <tgmath.h>

enum { ROWS = 5, LD = 320, POOL = 2 * ROWS * LD };

struct data {
  int n, m;
  // How far `out` lies from `in`.
  int gap;
  union {
    float as_float[POOL];
    double as_double[POOL];
  };
  unsigned marks[LD], key[ROWS * LD], total, bits;
  int order[LD];
  // A subscript, which is far out of bounds unless the key has its 4 set.
  long far[LD];
  double most;
};

#pragma offload_attribute(push, target(mic))
#define ROUTINES(R)                                                            \
  static R bend_##R(R a, R b) {                                                \
    if (a > b)                                                                 \
      return (a - b) / 2;                                                      \
    return a * b / 4;                                                          \
  }                                                                            \
  static R halve_##R(R a, R b) {                                               \
    for (int left = 4; left && fabs(a) > fabs(b); left--)                      \
      a /= 2;                                                                  \
    return a;                                                                  \
  }                                                                            \
  static R draw_##R(unsigned *seed) {                                          \
    *seed = *seed * 1664525 + 1013904223;                                      \
    return (R)(int)(*seed >> 20) / 1024;                                       \
  }                                                                            \
  static void fill_##R(R *kept, R first) {                                     \
    for (int at = 0; at < 6; at++)                                             \
      kept[at] = first / (at + 1);                                             \
  }                                                                            \
  static void rotate_##R(R *kept, R last) {                                    \
    for (int at = 0; at < 5; at++)                                             \
      kept[at] = kept[at + 1];                                                 \
    kept[5] = last;                                                            \
  }
ROUTINES(float)
ROUTINES(double)
#pragma offload_attribute(pop)

#define JOIN(name, type) name##type
#define FOR_TYPE(name, type) JOIN(name, type)
#define bend FOR_TYPE(bend_, R)
#define halve FOR_TYPE(halve_, R)
#define draw FOR_TYPE(draw_, R)
#define fill FOR_TYPE(fill_, R)
#define rotate FOR_TYPE(rotate_, R)

// Each returns the one result whose order of operations is free.
#define SERIAL(number)                                                         \
  __attribute__((optnone)) static double serial##number(struct data *all)
#define PARALLEL(number) static double parallel##number(struct data *all)
// `optnone` turns -ffp-contract back on.
#define BEGIN                                                                  \
  _Pragma("STDC FP_CONTRACT OFF") int n = all->n, m = all->m,                  \
                                      *order = all->order;                     \
  R *pool = all->FOR_TYPE(as_, R), *in = pool, *out = pool + all->gap;         \
  R kept[6], most = -9;                                                        \
  unsigned *marks = all->marks, *key = all->key, total = 5, bits = 9;          \
  long *far = all->far;                                                        \
  double sum = 1;
#define END                                                                    \
  all->total = total, all->bits = bits, all->most = most + 0.0;                \
  return sum;

static struct nest {
  double (*serial)(struct data *), (*parallel)(struct data *);
  int is_float, may_overlap;
} nests[1000];
static int nest_count;

#define CASE(number, may_overlap)                                              \
  __attribute__((constructor)) static void add##number(void) {                 \
    nests[number] = (struct nest){serial##number, parallel##number,            \
                                  sizeof(R) == sizeof(float), may_overlap};    \
    nest_count++;                                                              \
  }

static void prepare(struct data *all, struct nest nest, const int *shape) {
  unsigned seed = shape[0];
  memset(all, 0, sizeof *all);
  all->n = shape[0], all->m = shape[1];
  all->gap = nest.may_overlap ? shape[2] : ROWS * LD;
  for (int at = 0; at < POOL; at++)
    if (nest.is_float)
      all->as_float[at] = draw_float(&seed) * 1.7f - 3.3f;
    else
      all->as_double[at] = draw_double(&seed) * 1.7 - 3.3;
  for (int at = 0; at < ROWS * LD; at++)
    all->key[at] = (draw_float(&seed), seed >> 9);
  for (int at = 0; at < LD; at++) {
    all->order[at] = at * 7 % LD;
    all->far[at] = all->key[at] & 4 ? all->key[at] % LD : 1L << 44;
  }
}

int main(void) {
  // n, m, and the gap where the arrays may overlap.
  static const int shapes[][3] = {
      {150, 7, ROWS * LD}, {64, 12, ROWS * LD}, {37, 1, ROWS * LD},
      {129, 0, ROWS * LD}, {7, 5, ROWS * LD},   {1, 3, ROWS * LD},
      {0, 2, ROWS * LD},   {90, 4, 2},          {45, 6, 2 * LD + 3}};
  static struct data expected, actual;
  int differences = 0;
  for (int number = 0; number < nest_count; number++)
    for (unsigned shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
      prepare(&expected, nests[number], shapes[shape]);
      prepare(&actual, nests[number], shapes[shape]);
      double wanted = nests[number].serial(&expected),
             sum = nests[number].parallel(&actual);
      if (memcmp(&expected, &actual, sizeof actual) ||
          !(fabs(sum - wanted) <= 1e-10 * wanted)) {
        printf("parallel%d differs with shape %u\n", number, shape);
        differences++;
      }
    }
  printf("%d nests, %d differences\n", nest_count, differences);
  return differences != 0;
}
