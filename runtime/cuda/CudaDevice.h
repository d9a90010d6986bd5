// NVIDIA GPUs, through the driver's API. Not yet run on hardware.
#ifndef OFFLOADCC_RUNTIME_CUDA_CUDADEVICE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDADEVICE_H

#include "core/Device.h"
#include <vector>

namespace offloadcc::rt {

/// Empty unless every region of the program has a GPU build. Called once.
std::vector<std::unique_ptr<Device>> openCudaDevices();

/// Why openCudaDevices() gave none.
const std::string &whyNoCudaDevice();

} // namespace offloadcc::rt

#endif
