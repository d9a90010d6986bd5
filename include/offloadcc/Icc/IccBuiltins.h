#ifndef OFFLOADCC_ICC_ICCBUILTINS_H
#define OFFLOADCC_ICC_ICCBUILTINS_H

#include "llvm/ADT/StringRef.h"

namespace offloadcc {

/// The functions that icc knows with no header. offloadcc/icc.h defines them.
inline constexpr llvm::StringLiteral IccBuiltins[] = {
    "_mm_malloc",
    "_mm_free",
    "__assume_aligned",
    "__assume",
    "_mm_delay_32",
    "_mm_delay_64",
    "_rdtsc",
    "_popcnt32",
    "_popcnt64",
    "_bit_scan_forward",
    "_bit_scan_reverse",
    "_InterlockedIncrement",
    "_InterlockedDecrement",
    "_InterlockedExchangeAdd"};

} // namespace offloadcc

#endif
