// Cilk Plus's keywords give the results of the serial program.
// RUN: %offloadcxx -Wall -Werror %s -o %t && %t
// RUN: %offloadcc -Wall -Werror -x c %s -o %t && %t
// RUN: %offloadcc -qno-offload -x c %s -o %t && %t
// clang-format off
#include <assert.h>
#include <cilk/cilk.h>
#include <cilk/cilk_api.h>
#ifdef __cplusplus
#include <cilk/reducer_opadd.h>
#endif

__attribute__((target(mic))) int fibonacci(int n) {
  if (n < 2)
    return n;
  int first = cilk_spawn fibonacci(n - 1), second = fibonacci(n - 2);
  cilk_sync;
  return first + second;
}

static void store(int *to, int value) { *to = value; }

int main(void) {
  int values[8], last = 0;
  assert(__cilkrts_set_param("nworkers", "236") == 0);
#pragma offload target(mic) out(values)
#pragma cilk grainsize = 2
  cilk_for (int i = 0; i < 8; ++i)
    values[i] = fibonacci(i);
#pragma simd
  _Cilk_for (int i = 0; i < 8; ++i) {
    values[i] += 1;
  }
  _Cilk_spawn store(&last, values[7]);
  if (values[0])
    _Cilk_sync;
  assert(last == 14);
  assert(__cilkrts_get_worker_number() < __cilkrts_get_nworkers());

#ifdef __cplusplus
#pragma offload target(mic)
  {
    cilk::reducer<cilk::op_add<int>> sum(1);
    cilk::reducer_opadd<int> count;
    cilk_for (int i = 0; i < 8; ++i)
      *sum += values[i], count++;
    last = sum.get_value() * count.get_value();
  }
  assert(last == 42 * 8);
#endif
}
