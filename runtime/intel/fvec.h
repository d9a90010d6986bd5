// icc's class for SSE's vector of floats.
#ifndef OFFLOADCC_FVEC_H
#define OFFLOADCC_FVEC_H

#include "offloadcc/vector_class.h"

#define OFFLOADCC_ISA "sse2"
class F32vec4 {
  OFFLOADCC_NARROW_REALS(F32vec4, __m128, float, _mm_, ps)
  F32vec4(float d, float c, float b, float a) : vec(_mm_set_ps(d, c, b, a)) {}
};
#undef OFFLOADCC_ISA

#endif
