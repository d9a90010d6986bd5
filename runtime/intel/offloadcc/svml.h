/* The math intrinsics of Intel's vector library, served by glibc's libmvec.
 * Define OFFLOADCC_BITS as 128, 256 or 512 before each inclusion. */
#if OFFLOADCC_BITS == 128
#define OFFLOADCC_FOR_WIDTH(define, ...)                                       \
  define(_mm_, ps, __m128, bN4, f, "sse2", __VA_ARGS__)                        \
      define(_mm_, pd, __m128d, bN2, , "sse2", __VA_ARGS__)
#define OFFLOADCC_WHOLE(name, type, op)                                        \
  OFFLOADCC_DIVISION(_mm_##name, __m128i, type, op, "sse2")
#elif OFFLOADCC_BITS == 256
#define OFFLOADCC_FOR_WIDTH(define, ...)                                       \
  define(_mm256_, ps, __m256, cN8, f, "avx", __VA_ARGS__)                      \
      define(_mm256_, pd, __m256d, cN4, , "avx", __VA_ARGS__)
#define OFFLOADCC_WHOLE(name, type, op)                                        \
  OFFLOADCC_DIVISION(_mm256_##name, __m256i, type, op, "avx")
#else
#define OFFLOADCC_FOR_WIDTH(define, ...)                                       \
  define(_mm512_, ps, __m512, eN16, f, "avx512f", __VA_ARGS__)                 \
      define(_mm512_, pd, __m512d, eN8, , "avx512f", __VA_ARGS__)
#define OFFLOADCC_WHOLE(name, type, op)                                        \
  OFFLOADCC_DIVISION(_mm512_##name, __m512i, type, op, "avx512f")
#endif

#define OFFLOADCC_SVML(isa)                                                    \
  static __inline__                                                            \
      __attribute__((__always_inline__, __unused__, __target__(isa)))

#if OFFLOADCC_BITS == 512
#define OFFLOADCC_MASKED(name, kind, vector)                                   \
  OFFLOADCC_SVML("avx512f")                                                    \
  vector _mm512_mask_##name(vector __old, __mmask16 __k, vector __a) {         \
    return _mm512_mask_mov_##kind(__old, __k, _mm512_##name(__a));             \
  }
#else
#define OFFLOADCC_MASKED(name, kind, vector)
#endif

#define OFFLOADCC_FORMULA(prefix, kind, vector, abi, suffix, isa, name, value) \
  OFFLOADCC_SVML(isa) vector prefix##name##_##kind(vector __a) {               \
    return value;                                                              \
  }                                                                            \
  OFFLOADCC_MASKED(name##_##kind, kind, vector)

#define OFFLOADCC_CALL(prefix, kind, vector, abi, suffix, isa, name)           \
  __attribute__((__const__, __target__(isa))) vector                           \
      offloadcc##prefix##name##_##kind(vector) __asm__("_ZGV" #abi             \
                                                       "v_" #name #suffix);    \
  OFFLOADCC_FORMULA(prefix, kind, vector, abi, suffix, isa, name,              \
                    offloadcc##prefix##name##_##kind(__a))

#define OFFLOADCC_CALL2(prefix, kind, vector, abi, suffix, isa, name)          \
  __attribute__((__const__, __target__(isa))) vector                           \
      offloadcc##prefix##name##_##kind(vector, vector) __asm__(                \
          "_ZGV" #abi "vv_" #name #suffix);                                    \
  OFFLOADCC_SVML(isa) vector prefix##name##_##kind(vector __a, vector __b) {   \
    return offloadcc##prefix##name##_##kind(__a, __b);                         \
  }

#define OFFLOADCC_COMPOSITES(prefix, kind, vector, abi, suffix, isa, unused)   \
  OFFLOADCC_FORMULA(prefix, kind, vector, abi, suffix, isa, invsqrt,           \
                    1 / prefix##sqrt_##kind(__a))                              \
  OFFLOADCC_FORMULA(prefix, kind, vector, abi, suffix, isa, cdfnorm,           \
                    prefix##erfc_##kind(__a * -0.70710678118654752##suffix) /  \
                        2)                                                     \
  OFFLOADCC_SVML(isa)                                                          \
  vector prefix##sincos_##kind(vector *__cosine, vector __a) {                 \
    *__cosine = prefix##cos_##kind(__a);                                       \
    return prefix##sin_##kind(__a);                                            \
  }

#define OFFLOADCC_DIVISION(name, vector, type, op, isa)                        \
  OFFLOADCC_SVML(isa) vector name(vector __a, vector __b) {                    \
    typedef type __lanes __attribute__((__vector_size__(sizeof(vector))));     \
    return (vector)((__lanes)__a op(__lanes) __b);                             \
  }

OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, acos)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, acosh)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, asin)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, asinh)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, atan)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, atanh)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, cbrt)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, cos)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, cosh)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, erf)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, erfc)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, exp)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, exp10)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, exp2)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, expm1)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, log)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, log10)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, log1p)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, log2)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, sin)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, sinh)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, tan)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL, tanh)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL2, atan2)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL2, hypot)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_CALL2, pow)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_COMPOSITES, 0)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_FORMULA, recip, 1 / __a)
OFFLOADCC_FOR_WIDTH(OFFLOADCC_FORMULA, trunc, __builtin_elementwise_trunc(__a))
OFFLOADCC_FOR_WIDTH(OFFLOADCC_FORMULA, rint, __builtin_elementwise_rint(__a))
OFFLOADCC_FOR_WIDTH(OFFLOADCC_FORMULA, nearbyint,
                    __builtin_elementwise_nearbyint(__a))
OFFLOADCC_FOR_WIDTH(OFFLOADCC_FORMULA, svml_round,
                    __builtin_elementwise_round(__a))
OFFLOADCC_WHOLE(div_epi32, int, /)
OFFLOADCC_WHOLE(div_epu32, unsigned, /)
OFFLOADCC_WHOLE(div_epi64, long, /)
OFFLOADCC_WHOLE(div_epu64, unsigned long, /)
OFFLOADCC_WHOLE(rem_epi32, int, %)
OFFLOADCC_WHOLE(rem_epu32, unsigned, %)
OFFLOADCC_WHOLE(rem_epi64, long, %)
OFFLOADCC_WHOLE(rem_epu64, unsigned long, %)

#undef OFFLOADCC_BITS
#undef OFFLOADCC_FOR_WIDTH
#undef OFFLOADCC_MASKED
#undef OFFLOADCC_WHOLE
