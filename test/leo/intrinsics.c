// The card's intrinsics, against the portable branch of the same file.
// REQUIRES: system-libc
// RUN: %offloadcc -O2 %s -o %t
// RUN: %if avx512f %{ %t | FileCheck %s --check-prefixes=CHECK,CARD %}
// RUN: %if !avx512f %{ not %t 2>&1 | FileCheck %s --check-prefix=LACKS %}
// RUN: %offloadcc -U__MIC__ %s -o %t && %t | FileCheck %s
// LACKS: needs AVX-512
// LACKS: -U__MIC__
#include <assert.h>
#include <immintrin.h>
#include <stdio.h>

#pragma offload_attribute(push, target(mic))
#ifdef __MIC__
#define LANE(vector, i) ((__v16si)(vector))[i]

static void cardOnly(void) {
  signed char bytes[16] = {-1, 2, -3, 4, 5};
  __m512i wide = _mm512_extload_epi32(bytes, _MM_UPCONV_EPI32_SINT8,
                                      _MM_BROADCAST32_NONE, _MM_HINT_NONE);
  assert(LANE(wide, 2) == -3 && LANE(wide, 4) == 5);
  __m512 fours = _mm512_extload_ps(bytes, _MM_UPCONV_PS_UINT8,
                                   _MM_BROADCAST_4X16, _MM_HINT_NT);
  assert(fours[4] == 255 && fours[15] == 4);
  __m512i picked = _mm512_i32extgather_epi32(_mm512_set_1to16_epi32(1), bytes,
                                             _MM_UPCONV_EPI32_SINT8, 2, 0);
  assert(LANE(picked, 9) == -3);
  _mm512_extstore_epi32(bytes, _mm512_slli_epi32(wide, 5),
                        _MM_DOWNCONV_EPI32_SINT8, 0);
  assert(bytes[2] == -96 && bytes[4] == 127);

  __m512 ramp =
      _mm512_setr_ps(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  assert(_mm512_permute4f128_ps(ramp, _MM_PERM_ABCD)[1] == 13);
  assert(_mm512_swizzle_ps(ramp, _MM_SWIZ_REG_CDAB)[6] == 7);
  __m512 x = _mm512_set_1to16_ps(-2.3F);
  assert(_mm512_round_ps(x, _MM_FROUND_TO_NEG_INF, _MM_EXPADJ_NONE)[0] == -3);
  assert(LANE(_mm512_cvtfxpnt_round_adjustps_epi32(x, _MM_ROUND_MODE_UP,
                                                   _MM_EXPADJ_4),
              0) == -36);
  assert(_mm512_cvtfxpnt_round_adjustepi32_ps(wide, 0, _MM_EXPADJ_4)[3] == .25);
  assert(_mm512_rcp23_ps(ramp)[4] == .25 && _mm512_exp2_ps(ramp)[5] == 32);
  assert(_mm512_pow_ps(ramp, ramp)[3] == 27);
  __m512i big = _mm512_set1_epi32(-2), three = _mm512_set1_epi32(3);
  assert(LANE(_mm512_mulhi_epu32(big, three), 4) == 2);
  assert(LANE(_mm512_mulhi_epi32(big, three), 5) == -1);
  assert(_mm512_add_round_ps(ramp, _mm512_set1_ps(1e-9F),
                             _MM_FROUND_TO_POS_INF)[1] > 1);
  __mmask16 carry;
  assert(LANE(_mm512_adc_epi32(big, 1, _mm512_set1_epi32(1), &carry), 0) == 0 &&
         carry == 1);
  assert(LANE(_mm512_sbb_epi32(three, 2, three, &carry), 1) == -1 &&
         carry == 2);
  assert(_mm512_fmadd233_ps(ramp, ramp)[6] == 6 * 5 + 4);
  assert(_mm512_mask_gmaxabs_ps(ramp, 2, x, ramp)[1] == 2.3F);
  assert(_mm512_exp223_ps(_mm512_set1_epi32(3 << 24))[0] == 8);
  assert(_mm512_cvt_roundpd_pslo(_mm512_set1_pd(0.1), 1)[7] < 0.1);
  assert(LANE(_mm512_cvtfxpnt_roundpd_epi32lo(_mm512_set1_pd(2.5), 2), 7) == 3);
  assert(_mm512_kmerge2l1h(0x1234, 0x5678) == 0x7812);
  assert(_mm_tzcnti_32(-1, 10) == 1 && _mm_tzcnti_32(1, 10) == 3 &&
         _mm_tzcnti_32(3, 10) == 32);

  // Sixteen bytes, across a cache line's end.
  __declspec(align(64)) unsigned char line[128] = {0};
  _mm512_extpackstorelo_ps(line + 59, ramp, _MM_DOWNCONV_PS_UINT8, 0);
  assert(line[63] == 4 && line[64] == 0);
  _mm512_extpackstorehi_ps(line + 123, ramp, _MM_DOWNCONV_PS_UINT8, 0);
  wide =
      _mm512_extloadunpacklo_epi32(big, line + 59, _MM_UPCONV_EPI32_UINT8, 0);
  assert(LANE(wide, 4) == 4 && LANE(wide, 5) == -2);
  wide =
      _mm512_extloadunpackhi_epi32(wide, line + 123, _MM_UPCONV_EPI32_UINT8, 0);
  assert(LANE(wide, 5) == 5 && LANE(wide, 15) == 15 && line[75] == 0);
  _mm_delay_32(10);
  puts("card");
}
#endif

static void shift(float *to, const float *from) {
#ifdef __MIC__
  __m512 v = _mm512_loadunpacklo_ps(_mm512_setzero_ps(), from);
  v = _mm512_loadunpackhi_ps(v, from + 16);
  _mm512_packstorelo_ps(to, v);
  _mm512_packstorehi_ps(to + 16, v);
#else
  for (int i = 0; i < 16; ++i)
    to[i] = from[i];
#endif
}
#pragma offload_attribute(pop)

int main(void) {
  __declspec(align(64)) float from[32], to[32];
  int wrong = 0;
  for (int i = 0; i < 32; ++i)
    from[i] = i + 1;
#pragma offload target(mic)
  {
#ifdef __MIC__
    cardOnly(); // CARD: card
#endif
    for (int offset = 0; offset <= 16; ++offset) {
      __builtin_memset(to, 0, sizeof to);
      shift(to + 16 - offset, from + offset);
      for (int i = 0, k = offset - 16; i < 32; ++i, ++k)
        wrong += to[i] != (k >= 0 && k < 16 ? from[offset + k] : 0);
    }
  }
  printf("%d wrong\n", wrong); // CHECK: {{^}}0 wrong
}
