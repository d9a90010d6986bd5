// icc's classes for floating-point vectors of every width.
#ifndef OFFLOADCC_DVEC_H
#define OFFLOADCC_DVEC_H

#include "fvec.h"
#include "micvec.h"

#define OFFLOADCC_ISA "sse2"
class F64vec2 {
  OFFLOADCC_NARROW_REALS(F64vec2, __m128d, double, _mm_, pd)
  F64vec2(double b, double a) : vec(_mm_set_pd(b, a)) {}
};
#undef OFFLOADCC_ISA

#define OFFLOADCC_ISA "avx"
class F32vec8 {
  OFFLOADCC_NARROW_REALS(F32vec8, __m256, float, _mm256_, ps)
  OFFLOADCC_WIDE F32vec8(OFFLOADCC_EIGHT(float, a))
      : vec(_mm256_set_ps(OFFLOADCC_EIGHT(, a))) {}
};

class F64vec4 {
  OFFLOADCC_NARROW_REALS(F64vec4, __m256d, double, _mm256_, pd)
  OFFLOADCC_WIDE F64vec4(double d, double c, double b, double a)
      : vec(_mm256_set_pd(d, c, b, a)) {}
};
#undef OFFLOADCC_ISA

#endif
