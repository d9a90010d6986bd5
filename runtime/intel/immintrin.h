/* Adds icc's intrinsics and the Xeon Phi's to the compiler's own. */
#include_next <immintrin.h>

#ifndef OFFLOADCC_IMMINTRIN_H
#define OFFLOADCC_IMMINTRIN_H

/* For other compilers, programs bring their own functions of these names. */
#ifdef __INTEL_COMPILER
#define OFFLOADCC_BITS 128
#include "offloadcc/svml.h"
#define OFFLOADCC_BITS 256
#include "offloadcc/svml.h"
#endif

/* A test of __MIC__ here would give every user a second pass. */
#if defined(__INTEL_COMPILER) || defined(OFFLOADCC_DEVICE_PASS)
#define OFFLOADCC_BITS 512
#include "offloadcc/svml.h"

#include "offloadcc/knc.h"
#endif

#endif
