// A loop runs the iterations that C gives it, whatever its index's type.
// RUN: %offloadcc -w -O2 %s -o %t && env OFFLOADCC_CPU_THREADS=3 %t | FileCheck %s
// RUN: %offloadcc -w -O0 -fwrapv %s -o %t && %t | FileCheck %s
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

static int wrong;

// Compares the trips, and the sum of the indices, with those of the plain loop.
#define RUN_AS(directive, header)                                              \
  do {                                                                         \
    uint64_t trips = 0, sum = 0, hostTrips = 0, hostSum = 0;                   \
    _Pragma(directive) for header {                                            \
      trips += 1;                                                              \
      sum += (uint64_t)i * 3;                                                  \
    }                                                                          \
    for                                                                        \
      header {                                                                 \
        hostTrips += 1;                                                        \
        hostSum += (uint64_t)i * 3;                                            \
      }                                                                        \
    if (trips != hostTrips || sum != hostSum)                                  \
      wrong +=                                                                 \
          printf("line %d: %lu trips, not %lu\n", __LINE__, trips, hostTrips); \
  } while (0)
#define RUN(header)                                                            \
  RUN_AS("acc kernels", header);                                               \
  RUN_AS("acc parallel loop reduction(+ : trips, sum)", header)

int main(int argc, char **argv) {
  unsigned n = 999 + argc, back = -argc;
  uint64_t middle = (uint64_t)argc << 63;
  int64_t far = INT64_MAX - 99 * argc;
  long wide = 3L * argc;
  // clang-format off
  RUN((unsigned i = n - 1; i != UINT_MAX; i--));
  RUN((unsigned i = n; i > 0; i += back));
  RUN((unsigned i = n - 1; i < n; i--));
  RUN((size_t i = n - 1; i < n; --i));
  RUN((unsigned i = UINT_MAX - 5; i != n; i++));
  RUN((unsigned i = 7; i < 4000000000u; i += 3000000000u + argc));
  RUN((unsigned char i = 250; i != 9 + argc; i++));
  RUN((unsigned char i = 199; i < 199 + argc; i += 100));
  RUN((signed char i = 120; i > 0; i += 3));
  RUN((short i = 32760; i < n * 1000; i++));
  RUN((uint64_t i = middle - 40; i < middle + 40; i++));
  RUN((uint64_t i = 5; i <= UINT64_MAX - middle / 4; i += middle / 8));
  RUN((int64_t i = -far; i < far - far / 8; i += far / 16));
  RUN((int i = INT_MIN; i < 1 << 30; i += 1 << 29));
  RUN((int i = -5; i < (size_t)n; i++));
  RUN((int i = 1; i < 100; i += wide));
  RUN((int i = 16777200; i < 16777230.0f * argc; i++));
  RUN((int i = 10; i > -2.5 * argc; i -= 2));
  // clang-format on
  printf("%d wrong\n", wrong);
  // CHECK-NOT: line
  // CHECK: {{^}}0 wrong
}
