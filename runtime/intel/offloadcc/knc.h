/* The intrinsics that Knights Corner has and AVX-512 lacks. Hints are ignored,
 * and approximations are computed in full. */
#ifndef OFFLOADCC_KNC_H
#define OFFLOADCC_KNC_H

#define OFFLOADCC_KNC                                                          \
  static __inline__ __attribute__((__always_inline__, __unused__,              \
                                   __target__("avx512f,bmi2,f16c")))

typedef __mmask16 __mmask;

#define _MM_HINT_NONE 0
#define _MM_HINT_NT 1
#define _MM_HINT_ENTA 4
#define _MM_HINT_ET2 5

/* Every kind of conversion numbers its formats alike. */
#define OFFLOADCC_FORMATS(kind)                                                \
  kind##_NONE, kind##_UINT8, kind##_SINT8, kind##_UINT16, kind##_SINT16
typedef enum {
  OFFLOADCC_FORMATS(_MM_UPCONV_PS),
  _MM_UPCONV_PS_FLOAT16
} _MM_UPCONV_PS_ENUM;
typedef enum {
  OFFLOADCC_FORMATS(_MM_DOWNCONV_PS),
  _MM_DOWNCONV_PS_FLOAT16
} _MM_DOWNCONV_PS_ENUM;
typedef enum { OFFLOADCC_FORMATS(_MM_UPCONV_EPI32) } _MM_UPCONV_EPI32_ENUM;
typedef enum { OFFLOADCC_FORMATS(_MM_DOWNCONV_EPI32) } _MM_DOWNCONV_EPI32_ENUM;
typedef enum { _MM_UPCONV_PD_NONE } _MM_UPCONV_PD_ENUM;
typedef enum { _MM_DOWNCONV_PD_NONE } _MM_DOWNCONV_PD_ENUM;
typedef enum { _MM_UPCONV_EPI64_NONE } _MM_UPCONV_EPI64_ENUM;
typedef enum { _MM_DOWNCONV_EPI64_NONE } _MM_DOWNCONV_EPI64_ENUM;

typedef enum {
  _MM_BROADCAST32_NONE,
  _MM_BROADCAST_1X16,
  _MM_BROADCAST_4X16,
  _MM_BROADCAST_16X16 = 0
} _MM_BROADCAST32_ENUM;
typedef enum {
  _MM_BROADCAST64_NONE,
  _MM_BROADCAST_1X8,
  _MM_BROADCAST_4X8,
  _MM_BROADCAST_8X8 = 0
} _MM_BROADCAST64_ENUM;

/* Two bits for each of four lanes, as in _MM_PERM_ENUM. */
typedef enum {
  _MM_SWIZ_REG_NONE = 0xE4,
  _MM_SWIZ_REG_DCBA = 0xE4,
  _MM_SWIZ_REG_CDAB = 0xB1,
  _MM_SWIZ_REG_BADC = 0x4E,
  _MM_SWIZ_REG_AAAA = 0x00,
  _MM_SWIZ_REG_BBBB = 0x55,
  _MM_SWIZ_REG_CCCC = 0xAA,
  _MM_SWIZ_REG_DDDD = 0xFF,
  _MM_SWIZ_REG_DACB = 0xC9
} _MM_SWIZZLE_ENUM;

/* The bits after the binary point. */
typedef enum {
  _MM_EXPADJ_NONE = 0,
  _MM_EXPADJ_4 = 4,
  _MM_EXPADJ_5 = 5,
  _MM_EXPADJ_8 = 8,
  _MM_EXPADJ_16 = 16,
  _MM_EXPADJ_24 = 24,
  _MM_EXPADJ_31 = 31,
  _MM_EXPADJ_32 = 32
} _MM_EXP_ADJ_ENUM;

typedef enum {
  _MM_ROUND_MODE_NEAREST,
  _MM_ROUND_MODE_DOWN,
  _MM_ROUND_MODE_UP,
  _MM_ROUND_MODE_TOWARD_ZERO,
  _MM_ROUND_MODE_DEFAULT
} _MM_ROUND_MODE_ENUM;

typedef enum {
  _MM_SCALE_1 = 1,
  _MM_SCALE_2 = 2,
  _MM_SCALE_4 = 4,
  _MM_SCALE_8 = 8
} _MM_INDEX_SCALE_ENUM;

/*===-- Rounding ---------------------------------------------------------===*/

OFFLOADCC_KNC __m512 offloadcc_knc_round(__m512 __a, int __mode, int __bits) {
  __a = _mm512_scalef_ps(__a, _mm512_set1_ps((float)__bits));
  if (__mode & _MM_FROUND_CUR_DIRECTION)
    return _mm512_roundscale_ps(__a, _MM_FROUND_CUR_DIRECTION);
  return (__mode & 3) == 0   ? _mm512_roundscale_ps(__a, 0)
         : (__mode & 3) == 1 ? _mm512_roundscale_ps(__a, 1)
         : (__mode & 3) == 2 ? _mm512_roundscale_ps(__a, 2)
                             : _mm512_roundscale_ps(__a, 3);
}

OFFLOADCC_KNC __m512 _mm512_round_ps(__m512 __a, int __mode, int __bits) {
  return _mm512_scalef_ps(offloadcc_knc_round(__a, __mode, __bits),
                          _mm512_set1_ps((float)-__bits));
}
#define _mm512_roundfxpnt_adjust_ps _mm512_round_ps
#define _mm512_mask_round_ps(old, k, a, mode, bits)                            \
  _mm512_mask_mov_ps(old, k, _mm512_round_ps(a, mode, bits))
#define _mm512_mask_roundfxpnt_adjust_ps _mm512_mask_round_ps

OFFLOADCC_KNC __m512d _mm512_roundfxpnt_adjust_pd(__m512d __a, int __mode,
                                                  int __bits) {
  __a = _mm512_scalef_pd(__a, _mm512_set1_pd(__bits));
  __a = __mode & _MM_FROUND_CUR_DIRECTION ? _mm512_roundscale_pd(__a, 4)
        : (__mode & 3) == 0               ? _mm512_roundscale_pd(__a, 0)
        : (__mode & 3) == 1               ? _mm512_roundscale_pd(__a, 1)
        : (__mode & 3) == 2               ? _mm512_roundscale_pd(__a, 2)
                                          : _mm512_roundscale_pd(__a, 3);
  return _mm512_scalef_pd(__a, _mm512_set1_pd(-__bits));
}

/* The card takes a rounding mode without _MM_FROUND_NO_EXC; AVX-512 does not.
 */
#define OFFLOADCC_QUIET(mode) ((mode) & 4 ? 4 : (mode) | 8)
#define __builtin_ia32_addps512(a, b, mode)                                    \
  __builtin_ia32_addps512(a, b, OFFLOADCC_QUIET(mode))
#define __builtin_ia32_addpd512(a, b, mode)                                    \
  __builtin_ia32_addpd512(a, b, OFFLOADCC_QUIET(mode))
#define __builtin_ia32_subps512(a, b, mode)                                    \
  __builtin_ia32_subps512(a, b, OFFLOADCC_QUIET(mode))
#define __builtin_ia32_subpd512(a, b, mode)                                    \
  __builtin_ia32_subpd512(a, b, OFFLOADCC_QUIET(mode))
#define __builtin_ia32_mulps512(a, b, mode)                                    \
  __builtin_ia32_mulps512(a, b, OFFLOADCC_QUIET(mode))
#define __builtin_ia32_mulpd512(a, b, mode)                                    \
  __builtin_ia32_mulpd512(a, b, OFFLOADCC_QUIET(mode))
#define __builtin_ia32_vfmaddps512_mask(a, b, c, k, mode)                      \
  __builtin_ia32_vfmaddps512_mask(a, b, c, k, OFFLOADCC_QUIET(mode))
#define __builtin_ia32_vfmaddpd512_mask(a, b, c, k, mode)                      \
  __builtin_ia32_vfmaddpd512_mask(a, b, c, k, OFFLOADCC_QUIET(mode))

/* These fill the lower half, and clear the upper. */
#define _mm512_cvt_roundpd_pslo(a, mode)                                       \
  _mm512_zextps256_ps512(_mm512_cvt_roundpd_ps(a, OFFLOADCC_QUIET(mode)))

OFFLOADCC_KNC __m512i _mm512_cvtfxpnt_roundpd_epi32lo(__m512d __a, int __mode) {
  __mmask8 __numbers = _mm512_cmpord_pd_mask(__a, __a);
  __a = _mm512_min_pd(_mm512_roundfxpnt_adjust_pd(__a, __mode, 0),
                      _mm512_set1_pd(2147483647));
  return _mm512_zextsi256_si512(_mm512_maskz_cvttpd_epi32(__numbers, __a));
}

OFFLOADCC_KNC __m512i _mm512_cvtfxpnt_roundpd_epu32lo(__m512d __a, int __mode) {
  __a = _mm512_roundfxpnt_adjust_pd(__a, __mode, 0);
  return _mm512_zextsi256_si512(_mm512_maskz_cvttpd_epu32(
      _mm512_cmplt_pd_mask(_mm512_setzero_pd(), __a), __a));
}

/* The card saturates, and takes NaN to 0. */
OFFLOADCC_KNC __m512i _mm512_cvtfxpnt_round_adjustps_epi32(__m512 __a,
                                                           int __mode,
                                                           int __bits) {
  __a = offloadcc_knc_round(__a, __mode, __bits);
  return _mm512_mask_set1_epi32(
      _mm512_maskz_cvttps_epi32(_mm512_cmpord_ps_mask(__a, __a), __a),
      _mm512_cmple_ps_mask(_mm512_set1_ps(2147483648.0F), __a), 0x7FFFFFFF);
}

OFFLOADCC_KNC __m512i _mm512_cvtfxpnt_round_adjustps_epu32(__m512 __a,
                                                           int __mode,
                                                           int __bits) {
  __a = offloadcc_knc_round(__a, __mode, __bits);
  return _mm512_maskz_cvttps_epu32(
      _mm512_cmplt_ps_mask(_mm512_setzero_ps(), __a), __a);
}

#define OFFLOADCC_TO_FLOAT(from)                                               \
  OFFLOADCC_KNC __m512 _mm512_cvtfxpnt_round_adjust##from##_ps(                \
      __m512i __a, int __mode, int __bits) {                                   \
    return _mm512_scalef_ps(                                                   \
        (__mode & 7) == 1   ? _mm512_cvt_round##from##_ps(__a, 9)              \
        : (__mode & 7) == 2 ? _mm512_cvt_round##from##_ps(__a, 10)             \
        : (__mode & 7) == 3 ? _mm512_cvt_round##from##_ps(__a, 11)             \
                            : _mm512_cvt##from##_ps(__a),                      \
        _mm512_set1_ps((float)-__bits));                                       \
  }
OFFLOADCC_TO_FLOAT(epi32)
OFFLOADCC_TO_FLOAT(epu32)

/*===-- Memory -----------------------------------------------------------===*/

OFFLOADCC_KNC int offloadcc_knc_width(int __format, int __plain) {
  return __format == 0 ? __plain : __format <= 2 ? 1 : 2;
}

/* Each takes the elements as they lie in memory, packed at the low end. */
OFFLOADCC_KNC __m512i offloadcc_knc_widen_epi32(__m512i __a, int __format) {
  return __format == 1   ? _mm512_cvtepu8_epi32(_mm512_castsi512_si128(__a))
         : __format == 2 ? _mm512_cvtepi8_epi32(_mm512_castsi512_si128(__a))
         : __format == 3 ? _mm512_cvtepu16_epi32(_mm512_castsi512_si256(__a))
         : __format == 4 ? _mm512_cvtepi16_epi32(_mm512_castsi512_si256(__a))
                         : __a;
}

OFFLOADCC_KNC __m512 offloadcc_knc_widen_ps(__m512i __a, int __format) {
  return __format == 0 ? (__m512)__a
         : __format == 5
             ? _mm512_cvtph_ps(_mm512_castsi512_si256(__a))
             : _mm512_cvtepi32_ps(offloadcc_knc_widen_epi32(__a, __format));
}

OFFLOADCC_KNC __m512i offloadcc_knc_narrow_epi32(__m512i __a, int __format) {
  return __format == 1   ? _mm512_castsi128_si512(_mm512_cvtusepi32_epi8(__a))
         : __format == 2 ? _mm512_castsi128_si512(_mm512_cvtsepi32_epi8(__a))
         : __format == 3 ? _mm512_castsi256_si512(_mm512_cvtusepi32_epi16(__a))
         : __format == 4 ? _mm512_castsi256_si512(_mm512_cvtsepi32_epi16(__a))
                         : __a;
}

OFFLOADCC_KNC __m512i offloadcc_knc_narrow_ps(__m512 __a, int __format) {
  if (__format == 0)
    return (__m512i)__a;
  if (__format == 5)
    return _mm512_castsi256_si512(_mm512_cvtps_ph(__a, 4));
  return offloadcc_knc_narrow_epi32(
      __format & 1 ? _mm512_cvtfxpnt_round_adjustps_epu32(__a, 4, 0)
                   : _mm512_cvtfxpnt_round_adjustps_epi32(__a, 4, 0),
      __format);
}

#define offloadcc_knc_widen_pd(a, format) ((__m512d)(a))
#define offloadcc_knc_widen_epi64(a, format) (a)
#define offloadcc_knc_narrow_pd(a, format) ((__m512i)(a))
#define offloadcc_knc_narrow_epi64(a, format) (a)

/* How many elements lie before the next 64-byte boundary. */
OFFLOADCC_KNC unsigned offloadcc_knc_in_line(const void *__p, int __size) {
  return (unsigned)(64 - (__SIZE_TYPE__)__p % 64) / (unsigned)__size;
}

/* The selected lanes that those elements belong to. */
OFFLOADCC_KNC unsigned offloadcc_knc_low(unsigned __k, const void *__p,
                                         int __size) {
  unsigned __count = offloadcc_knc_in_line(__p, __size);
  return __count >= 16 ? __k : _pdep_u32((1U << __count) - 1, __k);
}

#define OFFLOADCC_MEMORY(kind, vector, mask, size)                             \
  OFFLOADCC_KNC vector _mm512_extload_##kind(const void *__p, int __format,    \
                                             int __spread, int __hint) {       \
    int __width = offloadcc_knc_width(__format, size);                         \
    int __count = __spread == 0 ? 64 / size : __spread == 1 ? 1 : 4, __i;      \
    __m512i __raw = _mm512_setzero_si512();                                    \
    for (__i = 0; __i < 64 / size; __i += __count)                             \
      __builtin_memcpy((char *)&__raw + __i * __width, __p,                    \
                       __count * __width);                                     \
    return offloadcc_knc_widen_##kind(__raw, __format);                        \
  }                                                                            \
  OFFLOADCC_KNC vector _mm512_mask_extload_##kind(                             \
      vector __a, mask __k, const void *__p, int __format, int __spread,       \
      int __hint) {                                                            \
    return _mm512_mask_mov_##kind(                                             \
        __a, __k, _mm512_extload_##kind(__p, __format, __spread, __hint));     \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_mask_extstore_##kind(                              \
      void *__p, mask __k, vector __a, int __format, int __hint) {             \
    int __width = offloadcc_knc_width(__format, size), __i;                    \
    __m512i __raw = offloadcc_knc_narrow_##kind(__a, __format);                \
    if (__k == (mask) - 1)                                                     \
      __builtin_memcpy(__p, &__raw, 64 / size * __width);                      \
    else                                                                       \
      for (__i = 0; __i < 64 / size; ++__i)                                    \
        if (__k >> __i & 1)                                                    \
          __builtin_memcpy((char *)__p + __i * __width,                        \
                           (char *)&__raw + __i * __width, __width);           \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_extstore_##kind(void *__p, vector __a,             \
                                            int __format, int __hint) {        \
    _mm512_mask_extstore_##kind(__p, (mask) - 1, __a, __format, __hint);       \
  }                                                                            \
  OFFLOADCC_KNC vector _mm512_mask_loadunpacklo_##kind(vector __a, mask __k,   \
                                                       const void *__p) {      \
    return _mm512_mask_expandloadu_##kind(                                     \
        __a, (mask)offloadcc_knc_low(__k, __p, size), __p);                    \
  }                                                                            \
  OFFLOADCC_KNC vector _mm512_mask_loadunpackhi_##kind(vector __a, mask __k,   \
                                                       const void *__p) {      \
    return _mm512_mask_expandloadu_##kind(                                     \
        __a, (mask)(__k & ~offloadcc_knc_low(__k, __p, size)),                 \
        (const char *)__p - (__SIZE_TYPE__)__p % 64);                          \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_mask_packstorelo_##kind(void *__p, mask __k,       \
                                                    vector __a) {              \
    _mm512_mask_compressstoreu_##kind(                                         \
        __p, (mask)offloadcc_knc_low(__k, __p, size), __a);                    \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_mask_packstorehi_##kind(void *__p, mask __k,       \
                                                    vector __a) {              \
    _mm512_mask_compressstoreu_##kind(                                         \
        (char *)__p - (__SIZE_TYPE__)__p % 64,                                 \
        (mask)(__k & ~offloadcc_knc_low(__k, __p, size)), __a);                \
  }                                                                            \
  OFFLOADCC_UNMASKED(lo_##kind, vector, mask)                                  \
  OFFLOADCC_UNMASKED(hi_##kind, vector, mask)                                  \
  OFFLOADCC_STREAMS(kind, vector, mask, size)

#define OFFLOADCC_UNMASKED(name, vector, mask)                                 \
  OFFLOADCC_KNC vector _mm512_loadunpack##name(vector __a, const void *__p) {  \
    return _mm512_mask_loadunpack##name(__a, (mask) - 1, __p);                 \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_packstore##name(void *__p, vector __a) {           \
    _mm512_mask_packstore##name(__p, (mask) - 1, __a);                         \
  }

/* The same with a format. `at` is where the selected lanes' elements start. */
#define OFFLOADCC_STREAM(half, kind, vector, mask, size, lanes, at)            \
  OFFLOADCC_KNC vector _mm512_mask_extloadunpack##half##_##kind(               \
      vector __a, mask __k, const void *__p, int __format, int __hint) {       \
    int __width = offloadcc_knc_width(__format, size);                         \
    __m512i __raw = _mm512_setzero_si512();                                    \
    __k &= (mask)(lanes);                                                      \
    __builtin_memcpy(&__raw, at, __builtin_popcount(__k) * __width);           \
    return _mm512_mask_expand_##kind(                                          \
        __a, __k, offloadcc_knc_widen_##kind(__raw, __format));                \
  }                                                                            \
  OFFLOADCC_KNC vector _mm512_extloadunpack##half##_##kind(                    \
      vector __a, const void *__p, int __format, int __hint) {                 \
    return _mm512_mask_extloadunpack##half##_##kind(__a, (mask) - 1, __p,      \
                                                    __format, __hint);         \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_mask_extpackstore##half##_##kind(                  \
      void *__p, mask __k, vector __a, int __format, int __hint) {             \
    int __width = offloadcc_knc_width(__format, size);                         \
    __m512i __raw;                                                             \
    __k &= (mask)(lanes);                                                      \
    __raw = offloadcc_knc_narrow_##kind(                                       \
        _mm512_maskz_compress_##kind(__k, __a), __format);                     \
    __builtin_memcpy(at, &__raw, __builtin_popcount(__k) * __width);           \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_extpackstore##half##_##kind(                       \
      void *__p, vector __a, int __format, int __hint) {                       \
    _mm512_mask_extpackstore##half##_##kind(__p, (mask) - 1, __a, __format,    \
                                            __hint);                           \
  }
#define OFFLOADCC_STREAMS(kind, vector, mask, size)                            \
  OFFLOADCC_STREAM(lo, kind, vector, mask, size,                               \
                   offloadcc_knc_low(__k, __p, __width), __p)                  \
  OFFLOADCC_STREAM(hi, kind, vector, mask, size,                               \
                   ~offloadcc_knc_low(__k, __p, __width),                      \
                   (char *)__p - (__SIZE_TYPE__)__p % 64)

OFFLOADCC_MEMORY(ps, __m512, __mmask16, 4)
OFFLOADCC_MEMORY(epi32, __m512i, __mmask16, 4)
OFFLOADCC_MEMORY(pd, __m512d, __mmask8, 8)
OFFLOADCC_MEMORY(epi64, __m512i, __mmask8, 8)

#define OFFLOADCC_INDEXED(kind, vector)                                        \
  OFFLOADCC_KNC vector _mm512_mask_i32extgather_##kind(                        \
      vector __a, __mmask16 __k, __m512i __at, const void *__p, int __format,  \
      int __scale, int __hint) {                                               \
    int __width = offloadcc_knc_width(__format, 4), __i;                       \
    __m512i __raw = _mm512_setzero_si512();                                    \
    for (__i = 0; __i < 16; ++__i)                                             \
      if (__k >> __i & 1)                                                      \
        __builtin_memcpy((char *)&__raw + __i * __width,                       \
                         (const char *)__p +                                   \
                             (long)((__v16si)__at)[__i] * __scale,             \
                         __width);                                             \
    return _mm512_mask_mov_##kind(                                             \
        __a, __k, offloadcc_knc_widen_##kind(__raw, __format));                \
  }                                                                            \
  OFFLOADCC_KNC vector _mm512_i32extgather_##kind(                             \
      __m512i __at, const void *__p, int __format, int __scale, int __hint) {  \
    return _mm512_mask_i32extgather_##kind((vector)__at, 0xFFFF, __at, __p,    \
                                           __format, __scale, __hint);         \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_mask_i32extscatter_##kind(                         \
      void *__p, __mmask16 __k, __m512i __at, vector __a, int __format,        \
      int __scale, int __hint) {                                               \
    int __width = offloadcc_knc_width(__format, 4), __i;                       \
    __m512i __raw = offloadcc_knc_narrow_##kind(__a, __format);                \
    for (__i = 0; __i < 16; ++__i)                                             \
      if (__k >> __i & 1)                                                      \
        __builtin_memcpy((char *)__p + (long)((__v16si)__at)[__i] * __scale,   \
                         (char *)&__raw + __i * __width, __width);             \
  }                                                                            \
  OFFLOADCC_KNC void _mm512_i32extscatter_##kind(void *__p, __m512i __at,      \
                                                 vector __a, int __format,     \
                                                 int __scale, int __hint) {    \
    _mm512_mask_i32extscatter_##kind(__p, 0xFFFF, __at, __a, __format,         \
                                     __scale, __hint);                         \
  }
OFFLOADCC_INDEXED(ps, __m512)
OFFLOADCC_INDEXED(epi32, __m512i)

/* 64-bit elements have no formats. */
#define _mm512_i32loextgather_pd(at, p, format, scale, hint)                   \
  _mm512_i32logather_pd(at, p, scale)
#define _mm512_i32loextgather_epi64(at, p, format, scale, hint)                \
  _mm512_i32logather_epi64(at, p, scale)
#define _mm512_mask_i32loextgather_pd(old, k, at, p, format, scale, hint)      \
  _mm512_mask_i32logather_pd(old, k, at, p, scale)
#define _mm512_mask_i32loextgather_epi64(old, k, at, p, format, scale, hint)   \
  _mm512_mask_i32logather_epi64(old, k, at, p, scale)
#define _mm512_i32loextscatter_pd(p, at, a, format, scale, hint)               \
  _mm512_i32loscatter_pd(p, at, a, scale)
#define _mm512_i32loextscatter_epi64(p, at, a, format, scale, hint)            \
  _mm512_i32loscatter_epi64(p, at, a, scale)
#define _mm512_mask_i32loextscatter_pd(p, k, at, a, format, scale, hint)       \
  _mm512_mask_i32loscatter_pd(p, k, at, a, scale)
#define _mm512_mask_i32loextscatter_epi64(p, k, at, a, format, scale, hint)    \
  _mm512_mask_i32loscatter_epi64(p, k, at, a, scale)

#define _mm512_prefetch_i32gather_ps(...) ((void)0)
#define _mm512_prefetch_i32scatter_ps(...) ((void)0)
#define _mm512_prefetch_i32extgather_ps(...) ((void)0)
#define _mm512_prefetch_i32extscatter_ps(...) ((void)0)
#define _mm512_mask_prefetch_i32gather_ps(...) ((void)0)
#define _mm512_mask_prefetch_i32scatter_ps(...) ((void)0)
#define _mm512_mask_prefetch_i32extgather_ps(...) ((void)0)
#define _mm512_mask_prefetch_i32extscatter_ps(...) ((void)0)

#define _mm512_storenr_ps _mm512_store_ps
#define _mm512_storenr_pd _mm512_store_pd
#define _mm512_storenrngo_ps _mm512_store_ps
#define _mm512_storenrngo_pd _mm512_store_pd
#define _mm_clevict(p, level) ((void)(p))

/*===-- Shuffles ---------------------------------------------------------===*/

#define OFFLOADCC_SHUFFLE(name, kind, vector, mask, lanes, count, source)      \
  OFFLOADCC_KNC vector _mm512_##name##_##kind(vector __a, int __order) {       \
    lanes __from = (lanes)__a, __to = __from;                                  \
    int __i;                                                                   \
    for (__i = 0; __i < count; ++__i)                                          \
      __to[__i] = __from[source];                                              \
    return (vector)__to;                                                       \
  }                                                                            \
  OFFLOADCC_KNC vector _mm512_mask_##name##_##kind(vector __old, mask __k,     \
                                                   vector __a, int __order) {  \
    return _mm512_mask_mov_##kind(__old, __k,                                  \
                                  _mm512_##name##_##kind(__a, __order));       \
  }
#define OFFLOADCC_IN_FOURS (__i & ~3) + (__order >> __i % 4 * 2 & 3)
#define OFFLOADCC_BY_FOURS (__order >> __i / 4 * 2 & 3) * 4 + __i % 4
OFFLOADCC_SHUFFLE(swizzle, ps, __m512, __mmask16, __v16si, 16,
                  OFFLOADCC_IN_FOURS)
OFFLOADCC_SHUFFLE(swizzle, epi32, __m512i, __mmask16, __v16si, 16,
                  OFFLOADCC_IN_FOURS)
OFFLOADCC_SHUFFLE(swizzle, pd, __m512d, __mmask8, __v8di, 8, OFFLOADCC_IN_FOURS)
OFFLOADCC_SHUFFLE(swizzle, epi64, __m512i, __mmask8, __v8di, 8,
                  OFFLOADCC_IN_FOURS)
OFFLOADCC_SHUFFLE(permute4f128, ps, __m512, __mmask16, __v16si, 16,
                  OFFLOADCC_BY_FOURS)
OFFLOADCC_SHUFFLE(permute4f128, epi32, __m512i, __mmask16, __v16si, 16,
                  OFFLOADCC_BY_FOURS)

#define _mm512_set_1to16_ps _mm512_set1_ps
#define _mm512_set_1to16_epi32 _mm512_set1_epi32
#define _mm512_set_1to16_pi _mm512_set1_epi32
#define _mm512_set_1to8_pd _mm512_set1_pd
#define _mm512_set_1to8_epi64 _mm512_set1_epi64
#define _mm512_set_4to16_ps _mm512_set4_ps
#define _mm512_set_4to16_epi32 _mm512_set4_epi32
#define _mm512_set_4to8_pd _mm512_set4_pd
#define _mm512_set_16to16_ps _mm512_set_ps
#define _mm512_set_16to16_epi32 _mm512_set_epi32
#define _mm512_set_16to16_pi _mm512_set_epi32
#define _mm512_set_8to8_pd _mm512_set_pd
#define _mm512_set_8to8_epi64 _mm512_set_epi64
#define _mm512_set_4to16_pi _mm512_set4_epi32

#include "knc_arithmetic.h"

#endif
