// What icc accepts in C with no header and no flag.
// RUN: %offloadcc -w %s -o %t && %t
// RUN: %offloadcc -w -std=gnu89 -qopenmp -O2 %s -o %t && %t
// RUN: %{lib}/offloadcc/bin/icc -w -openmp %s -o %t && %t
// RUN: %offloadcc -w --emit-source %s -o %t.c
// RUN: gcc -w -Wno-implicit-function-declaration -fsyntax-only -I %{include} %t.c
// A file that only frees has no other sign of the dialect.
// RUN: echo 'int main() { _mm_free(0); }' > %t.c && %{lib}/offloadcc/bin/icc -w %t.c -o %t && %t
// clang-format off
#include <assert.h>

__declspec(target(mic)) int marked = 1;
__declspec(align(256)) static char aligned[3];
__attribute__((target(MIC))) __forceinline static int peek(void) { return marked; }

__declspec(align(32)) struct Lanes { char first; };
typedef __declspec(align(16)) struct { char first; } Padded;
__declspec(target(mic) align(128)) static Padded pair[2];
__declspec(vector(uniform(by), linear(x : 1)) target(mic)) static int shift(int x, int by) {
  return x << by;
}

int main(void) {
  register int i;
  unsigned __int64 wide = 1ULL << 40;
  int seen = 0;
  float *restrict p = _mm_malloc(8 * sizeof(float), 4096);
  assert((long)p % 4096 == 0 && (long)aligned % 256 == 0 && wide > 0);
assert(__alignof__(struct Lanes) == 32 && sizeof pair == 32 && (long)pair % 128 == 0);
  assert(_popcnt32(shift(5, 2)) == 2 && _bit_scan_reverse(20) == 4);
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
