// Where a missing length is only a warning, one element must not stand for an
// array.
// RUN: %offloadcc -Wno-offload-unknown-length %s -o %t && %t
// RUN: not %t listed 2>&1 | FileCheck %s --check-prefix=LISTED
// RUN: not %t unlisted 2>&1 | FileCheck %s --check-prefix=UNLISTED
#include <assert.h>
#include <stdlib.h>

int main(int count, char **words) {
  int *p = calloc(100, sizeof *p), *q = calloc(100, sizeof *q);
  char fault = count > 1 ? words[1][0] : 0;
#pragma offload_transfer target(mic)                                           \
    in(p : length(100) free_if(0)) if (fault != 'l')
#pragma offload_transfer target(mic)                                           \
    in(q : length(100) free_if(0)) if (fault != 'u')
  // LISTED: no-length.c:[[#@LINE+1]]: offload error: the region indexes 'p', which has no length
#pragma offload target(mic) inout(p)
  p[99] = 1;
  // UNLISTED: no-length.c:[[#@LINE+1]]: offload error: the region indexes 'q', which has no length
#pragma offload target(mic)
  q[99] = 2;
#pragma offload_transfer target(mic) out(p, q : length(100) alloc_if(0))
  assert(p[99] == 1 && q[99] == 2);

#pragma acc parallel loop copy(p)
  for (int i = 0; i < 100; ++i)
    p[i] += i;
  assert(p[99] == 100);
}
