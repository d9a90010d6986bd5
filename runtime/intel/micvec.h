// icc's classes for the card's vectors, with their operators and functions.
#ifndef OFFLOADCC_MICVEC_H
#define OFFLOADCC_MICVEC_H

#include "offloadcc/vector_class.h"
#ifdef MICVEC_DEFINE_OUTPUT_OPERATORS
#include <ostream>
#endif

#define OFFLOADCC_ISA "avx512f"

class VecMask16 {
public:
  VecMask16() {}
  VecMask16(__mmask16 bits) : bits(bits) {}
  operator __mmask16() const { return bits; }

private:
  __mmask16 bits;
};

#define OFFLOADCC_COMPARISON(Class, kind, name, predicate)                     \
  OFFLOADCC_WIDE friend VecMask16 name(const Class &a, const Class &b) {       \
    return _mm512_cmp##predicate##_##kind##_mask(a.vec, b.vec);                \
  }

#define OFFLOADCC_VECTOR(Class, Vector, Element, kind)                         \
  OFFLOADCC_ARITHMETIC(Class, Vector, Element)                                 \
  OFFLOADCC_COMPARISON(Class, kind, cmpeq, eq)                                 \
  OFFLOADCC_COMPARISON(Class, kind, cmpneq, neq)                               \
  OFFLOADCC_COMPARISON(Class, kind, cmplt, lt)                                 \
  OFFLOADCC_COMPARISON(Class, kind, cmple, le)                                 \
  OFFLOADCC_FUNCTION2(Class, simd_min, _mm512_min_##kind)                      \
  OFFLOADCC_FUNCTION2(Class, simd_max, _mm512_max_##kind)                      \
  OFFLOADCC_WIDE friend Element reduce_add(const Class &a) {                   \
    return _mm512_reduce_add_##kind(a.vec);                                    \
  }                                                                            \
  OFFLOADCC_WIDE friend Element reduce_min(const Class &a) {                   \
    return _mm512_reduce_min_##kind(a.vec);                                    \
  }                                                                            \
  OFFLOADCC_WIDE friend Element reduce_max(const Class &a) {                   \
    return _mm512_reduce_max_##kind(a.vec);                                    \
  }                                                                            \
  OFFLOADCC_PRINTER(Class, Element)

#define _mm512_reduce_add_epu32 _mm512_reduce_add_epi32

#ifdef MICVEC_DEFINE_OUTPUT_OPERATORS
#define OFFLOADCC_PRINTER(Class, Element)                                      \
  friend std::ostream &operator<<(std::ostream &out, const Class &a) {         \
    out << '{';                                                                \
    for (int i = 64 / sizeof(Element); i--;)                                   \
      out << a[i] << (i ? ", " : "}");                                         \
    return out;                                                                \
  }
#else
#define OFFLOADCC_PRINTER(Class, Element)
#endif

#define OFFLOADCC_REALS(Class, kind)                                           \
  OFFLOADCC_MATH(Class, _mm512_, kind)                                         \
  OFFLOADCC_FUNCTION(Class, sqrt, _mm512_sqrt_##kind)                          \
  OFFLOADCC_FUNCTION(Class, rsqrt, 1 / _mm512_sqrt_##kind)                     \
  OFFLOADCC_FUNCTION(Class, rcp, 1 /)                                          \
  OFFLOADCC_FUNCTION(Class, abs, _mm512_abs_##kind)                            \
  OFFLOADCC_FUNCTION(Class, floor, _mm512_floor_##kind)                        \
  OFFLOADCC_FUNCTION(Class, ceil, _mm512_ceil_##kind)

#define OFFLOADCC_SIXTEEN(Class, T, kind)                                      \
  OFFLOADCC_WIDE Class(OFFLOADCC_EIGHT(T, b), OFFLOADCC_EIGHT(T, a))           \
      : vec(_mm512_set_##kind(OFFLOADCC_EIGHT(, b), OFFLOADCC_EIGHT(, a))) {}

class F32vec16 {
  OFFLOADCC_VECTOR(F32vec16, __m512, float, ps)
  OFFLOADCC_SIXTEEN(F32vec16, float, ps)
  OFFLOADCC_REALS(F32vec16, ps)
};

class F64vec8 {
  OFFLOADCC_VECTOR(F64vec8, __m512d, double, pd)
  OFFLOADCC_WIDE F64vec8(OFFLOADCC_EIGHT(double, a))
      : vec(_mm512_set_pd(OFFLOADCC_EIGHT(, a))) {}
  OFFLOADCC_REALS(F64vec8, pd)
};

#define OFFLOADCC_INTEGERS(Class, Element, kind)                               \
  class Class {                                                                \
    OFFLOADCC_VECTOR(Class, __m512i, Element, kind)                            \
    OFFLOADCC_SIXTEEN(Class, Element, epi32)                                   \
    OFFLOADCC_OPERATOR(Class, Elements, %)                                     \
    OFFLOADCC_OPERATOR(Class, Elements, <<)                                    \
    OFFLOADCC_OPERATOR(Class, Elements, >>)                                    \
  }
OFFLOADCC_INTEGERS(I32vec16, int, epi32);
OFFLOADCC_INTEGERS(Is32vec16, int, epi32);
OFFLOADCC_INTEGERS(Iu32vec16, unsigned, epu32);

#undef _mm512_reduce_add_epu32
#undef OFFLOADCC_ISA

#endif
