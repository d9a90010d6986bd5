/* icc's name for the header of all intrinsics. */
#include <x86intrin.h>
