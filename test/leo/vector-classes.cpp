// micvec.h on the device, and dvec.h and the vector math intrinsics on the host.
// REQUIRES: avx512f
// RUN: %{lib}/offloadcc/bin/icpc %s -o %t && %t | FileCheck %s
#include <cassert>
#include <immintrin.h>
#include <iostream>
#ifdef __MIC__
#define MICVEC_DEFINE_OUTPUT_OPERATORS
#include <mic/micvec.h>
#else
#include <dvec.h>
#endif

template <class T> T twiceLessOne(T x) { return x * (T)2 - (T)1; }

int main() {
  assert(_mm_exp2_ps(_mm_set1_ps(3))[1] == 8);
#ifndef __MIC__
  F32vec4 four(4, -3, 2, 1);
  assert(four[0] == 1 && add_horizontal(twiceLessOne(abs(four))) == 16);
  assert(move_mask(cmplt(four, 2.0F)) == 5);
  assert(select_gt(F64vec2(1, 3), 2.0, 7.0, 9.0)[0] == 7);
  assert(simd_max(F64vec4(4, 3, 2, 1), 2.5)[1] == 2.5);
  assert(rsqrt(F32vec8(4))[7] == 0.5F);
  __mmask even = 0x5555;
  assert(reduce_add(F32vec16(_mm512_maskz_rcp28_ps(even, F32vec16(4)))) == 2);
#endif
#pragma offload target(mic)
  {
#ifdef __MIC__
    F64vec8 ramp(7, 6, 5, 4, 3, 2, 1, 0);
    ramp[0] = 5;
    ramp += twiceLessOne(F64vec8(1));
    std::cout << ramp << '\n'; // CHECK: {8, 7, 6, 5, 4, 3, 2, 6}
    assert(reduce_add(ramp) == 41 && cmplt(ramp, 4.0) == 6);
    assert(reduce_max(sqrt(F32vec16(9) * 4.0F)) == 6);
    assert(pow(exp2(F64vec8(1)), 3.0)[5] == 8);
    assert((Is32vec16(-8) >> 1)[3] == -4 && (Iu32vec16(-8) >> 28)[3] == 15);
#endif
  }
}
