#ifndef OFFLOADCC_RUNTIME_CUDA_CUDASTREAM_H
#define OFFLOADCC_RUNTIME_CUDA_CUDASTREAM_H

#include "cuda/Gpu.h"

namespace offloadcc::rt::cuda {

/// See Device::directStream. Each host thread gets a CUDA stream of its own.
std::unique_ptr<Stream> createDirectCudaStream(Gpu &Owner);

std::unique_ptr<Stream> createCudaStream(Gpu &Owner);

} // namespace offloadcc::rt::cuda

#endif
