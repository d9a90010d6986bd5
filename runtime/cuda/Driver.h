// The CUDA driver, loaded when first needed so that programs run without one.
#ifndef OFFLOADCC_RUNTIME_CUDA_DRIVER_H
#define OFFLOADCC_RUNTIME_CUDA_DRIVER_H

#include "cuda/DriverTypes.h"
#include <string>

namespace offloadcc::rt::cuda {

#define FUNCTION(Name, Suffix, ...) inline Result (*Name)(__VA_ARGS__);
#include "cuda/Driver.def"

/// Sets the pointers above and initialises the driver. Returns why it could
/// not, or nothing.
std::string startDriver();

/// The error's name and the driver's words for it.
std::string explain(Result Error);

} // namespace offloadcc::rt::cuda

#endif
