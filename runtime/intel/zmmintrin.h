/* icc's header for 512-bit intrinsics. */
#include <immintrin.h>
