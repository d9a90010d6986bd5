// Loads a private copy of a module's shared object.
#ifndef OFFLOADCC_RUNTIME_CPU_CPUIMAGE_H
#define OFFLOADCC_RUNTIME_CPU_CPUIMAGE_H

#include "core/Device.h"

namespace offloadcc::rt {

/// Returns null if \p Module has no CPU image.
std::unique_ptr<Image> loadCpuImage(const offloadcc_module &Module,
                                    int DeviceNumber);

/// The highest level of \p Module that this processor has, or null.
const offloadcc_image *bestCpuImage(const offloadcc_module &Module);

/// A copy that belongs to no device, or null if it cannot be loaded, or has
/// its own copy of what stands in for a library function.
std::unique_ptr<Image> loadForHost(const offloadcc_image &Stored);

/// Whether \p At is in the code or globals of an image, on any CPU device.
bool isInCpuImage(Address At);

} // namespace offloadcc::rt

#endif
