/* Adds the Xeon Phi's own intrinsics to the compiler's, for device code. */
#include_next <immintrin.h>

/* Not #ifdef: a test of __MIC__ would give every user a second pass. */
#ifdef OFFLOADCC_DEVICE_PASS
#include "offloadcc/knc.h"
#endif
