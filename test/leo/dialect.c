// What icc accepts in C with no header and no flag.
// RUN: %offloadcc -w %s -o %t && %t
// RUN: %offloadcc -w -std=gnu89 -qopenmp -O2 %s -o %t && %t
// RUN: %{lib}/offloadcc/bin/icc -w -openmp %s -o %t && %t
// RUN: %offloadcc -w --emit-source %s -o %t.c
// RUN: gcc -w -fsyntax-only -I %{include} %t.c
// clang-format off
#include <assert.h>

__declspec(target(mic)) int marked = 1;
__declspec(align(256)) static char aligned[3];
__attribute__((target(MIC))) __forceinline static int peek(void) { return marked; }

int main(void) {
  register int i;
  unsigned __int64 wide = 1ULL << 40;
  int seen = 0;
  float *restrict p = _mm_malloc(8 * sizeof(float), 4096);
  assert((long)p % 4096 == 0 && (long)aligned % 256 == 0 && wide > 0);
  marked = 2;
#pragma offload target(mic) out(p : length(8))
  {
    __declspec(align(128)) float local[2];
    float *block = (float *)_mm_malloc(4, 512);
    __assume_aligned(p, 64);
    __assume(seen == 0);
#pragma loop_count min=8 max=8
#pragma unroll(2)
#pragma omp parallel for
    for (i = 0; i < 8; ++i) {
      p[i] = later(i) + (long)local % 128 + (long)block % 512;
      _InterlockedIncrement(&seen);
    }
    seen += 100 * peek();
    _mm_free(block);
  }
  assert(p[7] == 14 && seen == 108);
  _mm_free(p);
  return 0;
}

__declspec(target(mic)) int later(int x) { return 2 * x; }
