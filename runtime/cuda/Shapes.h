// Chooses a launch's grid and blocks.
#ifndef OFFLOADCC_RUNTIME_CUDA_SHAPES_H
#define OFFLOADCC_RUNTIME_CUDA_SHAPES_H

#include "cuda/CudaImage.h"

namespace offloadcc::rt::cuda {

/// The kernel is right with any shape, as each thread loops over its share.
LaunchShape chooseShape(Gpu &Owner, Kernel &Code,
                        const offloadcc_launch &Request);

/// See Device::fitShape().
std::optional<LaunchShape> fitShape(Gpu &Owner, Kernel &Fitted,
                                    const offloadcc_launch &Request,
                                    const LaunchShape &Chosen);

} // namespace offloadcc::rt::cuda

#endif
