// icc's classes for the card's vectors, with their operators and functions.
#ifndef OFFLOADCC_MICVEC_H
#define OFFLOADCC_MICVEC_H

#include <immintrin.h>
#ifdef MICVEC_DEFINE_OUTPUT_OPERATORS
#include <ostream>
#endif

// A use of any of these has the file compiled for AVX-512.
#define OFFLOADCC_WIDE __attribute__((__always_inline__, __target__("avx512f")))

class VecMask16 {
public:
  VecMask16() {}
  VecMask16(__mmask16 bits) : bits(bits) {}
  operator __mmask16() const { return bits; }

private:
  __mmask16 bits;
};

#define OFFLOADCC_OPERATOR(Class, Lanes, op)                                   \
  OFFLOADCC_WIDE friend Class operator op(const Class &a, const Class &b) {    \
    return (Native)((Lanes)a.vec op(Lanes) b.vec);                             \
  }                                                                            \
  OFFLOADCC_WIDE Class &operator op## = (const Class &b) {                     \
    return *this = *this op b;                                                 \
  }

#define OFFLOADCC_COMPARISON(Class, kind, name, predicate)                     \
  OFFLOADCC_WIDE friend VecMask16 name(const Class &a, const Class &b) {       \
    return _mm512_cmp##predicate##_##kind##_mask(a.vec, b.vec);                \
  }

#define OFFLOADCC_VECTOR(Class, Vector, Element, kind)                         \
  typedef Vector Native;                                                       \
  typedef Element Elements __attribute__((__vector_size__(64)));               \
  typedef Element Lane __attribute__((__may_alias__));                         \
  Native vec;                                                                  \
                                                                               \
public:                                                                        \
  Class() {}                                                                   \
  OFFLOADCC_WIDE Class(Native value) : vec(value) {}                           \
  OFFLOADCC_WIDE Class(Element value) {                                        \
    for (unsigned i = 0; i < 64 / sizeof(Element); ++i)                        \
      (*this)[i] = value;                                                      \
  }                                                                            \
  OFFLOADCC_WIDE operator Native() const { return vec; }                       \
  Lane &operator[](int i) { return ((Lane *)&vec)[i]; }                        \
  const Lane &operator[](int i) const { return ((const Lane *)&vec)[i]; }      \
  OFFLOADCC_WIDE Class operator-() const { return (Native) - (Elements)vec; }  \
  OFFLOADCC_OPERATOR(Class, Elements, +)                                       \
  OFFLOADCC_OPERATOR(Class, Elements, -)                                       \
  OFFLOADCC_OPERATOR(Class, Elements, *)                                       \
  OFFLOADCC_OPERATOR(Class, Elements, /)                                       \
  OFFLOADCC_OPERATOR(Class, __m512i, &)                                        \
  OFFLOADCC_OPERATOR(Class, __m512i, |)                                        \
  OFFLOADCC_OPERATOR(Class, __m512i, ^)                                        \
  OFFLOADCC_COMPARISON(Class, kind, cmpeq, eq)                                 \
  OFFLOADCC_COMPARISON(Class, kind, cmpneq, neq)                               \
  OFFLOADCC_COMPARISON(Class, kind, cmplt, lt)                                 \
  OFFLOADCC_COMPARISON(Class, kind, cmple, le)                                 \
  OFFLOADCC_WIDE friend Class simd_min(const Class &a, const Class &b) {       \
    return _mm512_min_##kind(a.vec, b.vec);                                    \
  }                                                                            \
  OFFLOADCC_WIDE friend Class simd_max(const Class &a, const Class &b) {       \
    return _mm512_max_##kind(a.vec, b.vec);                                    \
  }                                                                            \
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

#define OFFLOADCC_FUNCTION(Class, name, intrinsic)                             \
  OFFLOADCC_WIDE friend Class name(const Class &a) { return intrinsic(a.vec); }

#define OFFLOADCC_REALS(Class, kind)                                           \
  OFFLOADCC_FUNCTION(Class, sqrt, _mm512_sqrt_##kind)                          \
  OFFLOADCC_FUNCTION(Class, rsqrt, 1 / _mm512_sqrt_##kind)                     \
  OFFLOADCC_FUNCTION(Class, rcp, 1 /)                                          \
  OFFLOADCC_FUNCTION(Class, abs, _mm512_abs_##kind)                            \
  OFFLOADCC_FUNCTION(Class, floor, _mm512_floor_##kind)                        \
  OFFLOADCC_FUNCTION(Class, ceil, _mm512_ceil_##kind)

// As with _mm512_set_ps, the last lane comes first.
#define OFFLOADCC_EIGHT(T, x)                                                  \
  T x##7, T x##6, T x##5, T x##4, T x##3, T x##2, T x##1, T x##0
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

#endif
