// What icc's vector classes of every width have in common. Define OFFLOADCC_ISA
// as the instruction set of the classes that follow.
#ifndef OFFLOADCC_VECTOR_CLASS_H
#define OFFLOADCC_VECTOR_CLASS_H

#include <immintrin.h>

// A use of any such function has the file compiled for that instruction set.
#define OFFLOADCC_WIDE                                                         \
  __attribute__((__always_inline__, __target__(OFFLOADCC_ISA)))

#define OFFLOADCC_OPERATOR(Class, Lanes, op)                                   \
  OFFLOADCC_WIDE friend Class operator op(const Class &a, const Class &b) {    \
    return (Native)((Lanes)a.vec op(Lanes) b.vec);                             \
  }                                                                            \
  OFFLOADCC_WIDE Class &operator op## = (const Class &b) {                     \
    return *this = *this op b;                                                 \
  }

#define OFFLOADCC_ARITHMETIC(Class, Vector, Element)                           \
  typedef Vector Native;                                                       \
  typedef Element Elements __attribute__((__vector_size__(sizeof(Vector))));   \
  typedef Element Lane __attribute__((__may_alias__));                         \
  typedef int Bits __attribute__((__vector_size__(sizeof(Vector))));           \
  Native vec;                                                                  \
                                                                               \
public:                                                                        \
  Class() {}                                                                   \
  OFFLOADCC_WIDE Class(Native value) : vec(value) {}                           \
  OFFLOADCC_WIDE Class(Element value) {                                        \
    for (unsigned i = 0; i < sizeof(Vector) / sizeof(Element); ++i)            \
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
  OFFLOADCC_OPERATOR(Class, Bits, &)                                           \
  OFFLOADCC_OPERATOR(Class, Bits, |)                                           \
  OFFLOADCC_OPERATOR(Class, Bits, ^)

#define OFFLOADCC_FUNCTION(Class, name, intrinsic)                             \
  OFFLOADCC_WIDE friend Class name(const Class &a) { return intrinsic(a.vec); }

#define OFFLOADCC_FUNCTION2(Class, name, intrinsic)                            \
  OFFLOADCC_WIDE friend Class name(const Class &a, const Class &b) {           \
    return intrinsic(a.vec, b.vec);                                            \
  }

// Under other names the host has no math intrinsics.
#ifdef __INTEL_COMPILER
#define OFFLOADCC_MATH(Class, prefix, kind)                                    \
  OFFLOADCC_FUNCTION(Class, acos, prefix##acos_##kind)                         \
  OFFLOADCC_FUNCTION(Class, asin, prefix##asin_##kind)                         \
  OFFLOADCC_FUNCTION(Class, atan, prefix##atan_##kind)                         \
  OFFLOADCC_FUNCTION(Class, cbrt, prefix##cbrt_##kind)                         \
  OFFLOADCC_FUNCTION(Class, cos, prefix##cos_##kind)                           \
  OFFLOADCC_FUNCTION(Class, cosh, prefix##cosh_##kind)                         \
  OFFLOADCC_FUNCTION(Class, erf, prefix##erf_##kind)                           \
  OFFLOADCC_FUNCTION(Class, erfc, prefix##erfc_##kind)                         \
  OFFLOADCC_FUNCTION(Class, exp, prefix##exp_##kind)                           \
  OFFLOADCC_FUNCTION(Class, exp2, prefix##exp2_##kind)                         \
  OFFLOADCC_FUNCTION(Class, invsqrt, prefix##invsqrt_##kind)                   \
  OFFLOADCC_FUNCTION(Class, log, prefix##log_##kind)                           \
  OFFLOADCC_FUNCTION(Class, log10, prefix##log10_##kind)                       \
  OFFLOADCC_FUNCTION(Class, log2, prefix##log2_##kind)                         \
  OFFLOADCC_FUNCTION(Class, sin, prefix##sin_##kind)                           \
  OFFLOADCC_FUNCTION(Class, sinh, prefix##sinh_##kind)                         \
  OFFLOADCC_FUNCTION(Class, tan, prefix##tan_##kind)                           \
  OFFLOADCC_FUNCTION(Class, tanh, prefix##tanh_##kind)                         \
  OFFLOADCC_FUNCTION2(Class, atan2, prefix##atan2_##kind)                      \
  OFFLOADCC_FUNCTION2(Class, pow, prefix##pow_##kind)
#else
#define OFFLOADCC_MATH(Class, prefix, kind)
#endif

// As with _mm512_set_ps, the last lane comes first.
#define OFFLOADCC_EIGHT(T, x)                                                  \
  T x##7, T x##6, T x##5, T x##4, T x##3, T x##2, T x##1, T x##0

// Before AVX-512, a comparison gives a lane of ones or of zeros.
#define OFFLOADCC_LANE_TEST(Class, name, test)                                 \
  OFFLOADCC_WIDE friend Class cmp##name(const Class &a, const Class &b) {      \
    return (Native)(test);                                                     \
  }                                                                            \
  OFFLOADCC_WIDE friend Class select_##name(                                   \
      const Class &a, const Class &b, const Class &yes, const Class &no) {     \
    return (Native)(((Bits)(test) & (Bits)yes.vec) |                           \
                    (~(Bits)(test) & (Bits)no.vec));                           \
  }

#define OFFLOADCC_NARROW_REALS(Class, Vector, Element, prefix, kind)           \
  OFFLOADCC_ARITHMETIC(Class, Vector, Element)                                 \
  OFFLOADCC_MATH(Class, prefix, kind)                                          \
  OFFLOADCC_FUNCTION(Class, sqrt, prefix##sqrt_##kind)                         \
  OFFLOADCC_FUNCTION(Class, rsqrt, 1 / prefix##sqrt_##kind)                    \
  OFFLOADCC_FUNCTION(Class, rsqrt_nr, 1 / prefix##sqrt_##kind)                 \
  OFFLOADCC_FUNCTION(Class, rcp, 1 /)                                          \
  OFFLOADCC_FUNCTION(Class, rcp_nr, 1 /)                                       \
  OFFLOADCC_LANE_TEST(Class, eq, a.vec == b.vec)                               \
  OFFLOADCC_LANE_TEST(Class, neq, a.vec != b.vec)                              \
  OFFLOADCC_LANE_TEST(Class, lt, a.vec < b.vec)                                \
  OFFLOADCC_LANE_TEST(Class, le, a.vec <= b.vec)                               \
  OFFLOADCC_LANE_TEST(Class, gt, a.vec > b.vec)                                \
  OFFLOADCC_LANE_TEST(Class, ge, a.vec >= b.vec)                               \
  OFFLOADCC_LANE_TEST(Class, nlt, ~(a.vec < b.vec))                            \
  OFFLOADCC_LANE_TEST(Class, nle, ~(a.vec <= b.vec))                           \
  OFFLOADCC_WIDE friend Class abs(const Class &a) {                            \
    return prefix##andnot_##kind(prefix##set1_##kind(-0.0F), a.vec);           \
  }                                                                            \
  OFFLOADCC_FUNCTION2(Class, simd_min, prefix##min_##kind)                     \
  OFFLOADCC_FUNCTION2(Class, simd_max, prefix##max_##kind)                     \
  OFFLOADCC_WIDE friend int move_mask(const Class &a) {                        \
    return prefix##movemask_##kind(a.vec);                                     \
  }                                                                            \
  OFFLOADCC_WIDE friend void loadu(Class &a, const Element *from) {            \
    a.vec = prefix##loadu_##kind(from);                                        \
  }                                                                            \
  OFFLOADCC_WIDE friend void storeu(Element *to, const Class &a) {             \
    prefix##storeu_##kind(to, a.vec);                                          \
  }                                                                            \
  OFFLOADCC_WIDE friend Element add_horizontal(const Class &a) {               \
    Element sum = 0;                                                           \
    for (unsigned i = 0; i < sizeof(Vector) / sizeof(Element); ++i)            \
      sum += a[i];                                                             \
    return sum;                                                                \
  }

#endif
