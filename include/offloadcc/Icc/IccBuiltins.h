#ifndef OFFLOADCC_ICC_ICCBUILTINS_H
#define OFFLOADCC_ICC_ICCBUILTINS_H

#include "llvm/ADT/StringRef.h"

namespace offloadcc {

/// The functions that icc knows with no header, and some of its MKL's names.
/// offloadcc/icc.h defines them.
inline constexpr llvm::StringLiteral IccBuiltins[] = {
    "_mm_malloc", "_mm_free", "__assume_aligned", "__assume", "_mm_delay_32",
    "_mm_delay_64", "_rdtsc", "_popcnt32", "_popcnt64", "_bit_scan_forward",
    "_bit_scan_reverse", "_InterlockedIncrement", "_InterlockedDecrement",
    "_InterlockedExchangeAdd",
    // MKL has dropped these.
    "mkl_mic_enable", "mkl_mic_disable", "mkl_mic_get_device_count",
    "mkl_mic_set_workdivision", "mkl_mic_get_workdivision",
    "mkl_mic_set_max_memory", "mkl_mic_free_memory", "mkl_mic_register_memory",
    "mkl_mic_set_device_num_threads", "mkl_mic_set_resource_limit",
    "mkl_mic_set_offload_report", "mkl_mic_get_status", "mkl_mic_clear_status",
    "MKL_TARGET_NONE", "MKL_TARGET_HOST", "MKL_TARGET_MIC", "MKL_MIC_SUCCESS",
    "MKL_MIC_AUTO_WORKDIVISION", "MKL_MIC_DEFAULT_TARGET_TYPE",
    "MKL_MIC_DEFAULT_TARGET_NUMBER"};

} // namespace offloadcc

#endif
