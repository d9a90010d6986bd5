/* The part of knc.h that computes. */
#ifndef OFFLOADCC_KNC_ARITHMETIC_H
#define OFFLOADCC_KNC_ARITHMETIC_H

#define _mm_countbits_32 __builtin_popcount
#define _mm_countbits_64 __builtin_popcountll
#define _mm512_reduce_gmax_ps _mm512_reduce_max_ps
#define _mm512_reduce_gmin_ps _mm512_reduce_min_ps
#define _mm512_reduce_gmax_pd _mm512_reduce_max_pd
#define _mm512_reduce_gmin_pd _mm512_reduce_min_pd
#define _mm512_mask_reduce_gmax_ps _mm512_mask_reduce_max_ps
#define _mm512_mask_reduce_gmin_ps _mm512_mask_reduce_min_ps
#define _mm512_mask_reduce_gmax_pd _mm512_mask_reduce_max_pd
#define _mm512_mask_reduce_gmin_pd _mm512_mask_reduce_min_pd
#define _mm512_rcp23_ps _mm512_recip_ps
#define _mm512_mask_rcp23_ps _mm512_mask_recip_ps
#define _mm512_rsqrt23_ps _mm512_invsqrt_ps
#define _mm512_mask_rsqrt23_ps _mm512_mask_invsqrt_ps
#define _mm512_log2ae23_ps _mm512_log2_ps
#define _mm512_mask_log2ae23_ps _mm512_mask_log2_ps

/* Knights Landing's, which no later processor has. */
#define _mm512_rcp28_ps _mm512_recip_ps
#define _mm512_rcp28_pd _mm512_recip_pd
#define _mm512_rsqrt28_ps _mm512_invsqrt_ps
#define _mm512_rsqrt28_pd _mm512_invsqrt_pd
#define _mm512_mask_rcp28_ps _mm512_mask_recip_ps
#define _mm512_maskz_rcp28_ps(k, a) _mm512_maskz_mov_ps(k, _mm512_recip_ps(a))
#define _mm512_mask_rcp28_pd _mm512_mask_recip_pd
#define _mm512_maskz_rcp28_pd(k, a) _mm512_maskz_mov_pd(k, _mm512_recip_pd(a))
#define _mm512_mask_rsqrt28_ps _mm512_mask_invsqrt_ps
#define _mm512_maskz_rsqrt28_ps(k, a)                                          \
  _mm512_maskz_mov_ps(k, _mm512_invsqrt_ps(a))
#define _mm512_mask_rsqrt28_pd _mm512_mask_invsqrt_pd
#define _mm512_maskz_rsqrt28_pd(k, a)                                          \
  _mm512_maskz_mov_pd(k, _mm512_invsqrt_pd(a))

/* The operand has 24 bits after the binary point. */
#define _mm512_exp223_ps(a)                                                    \
  _mm512_exp2_ps(_mm512_cvtfxpnt_round_adjustepi32_ps(a, 0, _MM_EXPADJ_24))
#define _mm512_mask_exp223_ps(old, k, a)                                       \
  _mm512_mask_mov_ps(old, k, _mm512_exp223_ps(a))
#define _mm512_scale_ps(a, b) _mm512_scalef_ps(a, _mm512_cvtepi32_ps(b))
#define _mm512_mask_scale_ps(old, k, a, b)                                     \
  _mm512_mask_mov_ps(old, k, _mm512_scale_ps(a, b))

/* The value is an expression in the vectors __a and __b. */
#define OFFLOADCC_BINARY(name, kind, vector, mask, value)                      \
  OFFLOADCC_KNC vector _mm512_##name##_##kind(vector __a, vector __b) {        \
    return (vector)(value);                                                    \
  }                                                                            \
  OFFLOADCC_KNC vector _mm512_mask_##name##_##kind(vector __old, mask __k,     \
                                                   vector __a, vector __b) {   \
    return _mm512_mask_mov_##kind(__old, __k,                                  \
                                  _mm512_##name##_##kind(__a, __b));           \
  }
#define OFFLOADCC_REAL(name, value)                                            \
  OFFLOADCC_BINARY(name, ps, __m512, __mmask16, value)                         \
  OFFLOADCC_BINARY(name, pd, __m512d, __mmask8, value)
OFFLOADCC_REAL(gmax, __builtin_elementwise_maxnum(__a, __b))
OFFLOADCC_REAL(gmin, __builtin_elementwise_minnum(__a, __b))
OFFLOADCC_REAL(addn, -(__a + __b))
OFFLOADCC_REAL(subr, __b - __a)
OFFLOADCC_BINARY(gmaxabs, ps, __m512, __mmask16,
                 _mm512_gmax_ps(_mm512_abs_ps(__a), _mm512_abs_ps(__b)))
#define _mm512_maxabs_ps _mm512_gmaxabs_ps
#define _mm512_mask_maxabs_ps _mm512_mask_gmaxabs_ps
OFFLOADCC_BINARY(subr, epi32, __m512i, __mmask16, _mm512_sub_epi32(__b, __a))

#define OFFLOADCC_HIGH_HALVES(multiply)                                        \
  _mm512_mask_shuffle_epi32(                                                   \
      multiply(_mm512_srli_epi64(__a, 32), _mm512_srli_epi64(__b, 32)),        \
      0x5555, multiply(__a, __b), _MM_PERM_CDAB)
#define _mm512_mask_mov_epu32 _mm512_mask_mov_epi32
OFFLOADCC_BINARY(mulhi, epi32, __m512i, __mmask16,
                 OFFLOADCC_HIGH_HALVES(_mm512_mul_epi32))
OFFLOADCC_BINARY(mulhi, epu32, __m512i, __mmask16,
                 OFFLOADCC_HIGH_HALVES(_mm512_mul_epu32))
#undef _mm512_mask_mov_epu32

OFFLOADCC_KNC __m512i _mm512_fmadd_epi32(__m512i __a, __m512i __b,
                                         __m512i __c) {
  return _mm512_add_epi32(_mm512_mullo_epi32(__a, __b), __c);
}

OFFLOADCC_KNC __m512i _mm512_mask_fmadd_epi32(__m512i __a, __mmask16 __k,
                                              __m512i __b, __m512i __c) {
  return _mm512_mask_mov_epi32(__a, __k, _mm512_fmadd_epi32(__a, __b, __c));
}

OFFLOADCC_KNC __m512i _mm512_mask3_fmadd_epi32(__m512i __a, __m512i __b,
                                               __m512i __c, __mmask16 __k) {
  return _mm512_mask_mov_epi32(__c, __k, _mm512_fmadd_epi32(__a, __b, __c));
}

/* In each four lanes, __b holds an offset and then a factor. */
#define OFFLOADCC_SCALE_AND_BIAS(kind)                                         \
  _mm512_fmadd_##kind(__a, _mm512_swizzle_##kind(__b, _MM_SWIZ_REG_BBBB),      \
                      _mm512_swizzle_##kind(__b, _MM_SWIZ_REG_AAAA))
OFFLOADCC_BINARY(fmadd233, ps, __m512, __mmask16, OFFLOADCC_SCALE_AND_BIAS(ps))
OFFLOADCC_BINARY(fmadd233, epi32, __m512i, __mmask16,
                 OFFLOADCC_SCALE_AND_BIAS(epi32))

/*===-- Carries ----------------------------------------------------------===*/

OFFLOADCC_KNC __m512i _mm512_adc_epi32(__m512i __a, __mmask16 __in, __m512i __b,
                                       __mmask16 *__out) {
  __m512i __sum = _mm512_add_epi32(_mm512_add_epi32(__a, __b),
                                   _mm512_maskz_set1_epi32(__in, 1));
  *__out = _mm512_cmplt_epu32_mask(__sum, __a) |
           _mm512_mask_cmpeq_epu32_mask(__in, __sum, __a);
  return __sum;
}

OFFLOADCC_KNC __m512i _mm512_sbb_epi32(__m512i __a, __mmask16 __in, __m512i __b,
                                       __mmask16 *__out) {
  *__out = _mm512_cmplt_epu32_mask(__a, __b) |
           _mm512_mask_cmpeq_epu32_mask(__in, __a, __b);
  return _mm512_sub_epi32(_mm512_sub_epi32(__a, __b),
                          _mm512_maskz_set1_epi32(__in, 1));
}

#define _mm512_addsetc_epi32(a, b, out) _mm512_adc_epi32(a, 0, b, out)
#define _mm512_subsetb_epi32(a, b, out) _mm512_sbb_epi32(a, 0, b, out)
#define _mm512_subrsetb_epi32(a, b, out) _mm512_sbb_epi32(b, 0, a, out)
#define _mm512_sbbr_epi32(a, in, b, out) _mm512_sbb_epi32(b, in, a, out)

/*===-- Masks ------------------------------------------------------------===*/

#define _mm512_kandnr(a, b) _mm512_kandn(b, a)
#define _mm512_kmovlhb(low, high) _mm512_kunpackb(high, low)
#define _mm512_kmerge2l1l _mm512_kmovlhb
#define _mm512_kmerge2l1h(low, high) _mm512_kunpackb(high, (low) >> 8)

/* The first set bit after bit __last, or the width if there is none. */
OFFLOADCC_KNC long _mm_tzcnti_64(long __last, unsigned long __bits) {
  if (__last >= 0)
    __bits = __last < 63 ? __bits & ~1UL << __last : 0;
  return __bits ? __builtin_ctzl(__bits) : 64;
}

OFFLOADCC_KNC int _mm_tzcnti_32(int __last, unsigned __bits) {
  long __found = _mm_tzcnti_64(__last, __bits);
  return __found < 32 ? (int)__found : 32;
}

#endif
