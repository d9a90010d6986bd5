// Loads a private copy of a module's shared object.
#ifndef OFFLOADCC_RUNTIME_CPU_CPUIMAGE_H
#define OFFLOADCC_RUNTIME_CPU_CPUIMAGE_H

#include "core/Device.h"

namespace offloadcc::rt {

/// Returns null if \p Module has no CPU image.
std::unique_ptr<Image> loadCpuImage(const offloadcc_module &Module,
                                    int DeviceNumber);

/// Whether \p At is in the code or globals of an image, on any CPU device.
bool isInCpuImage(Address At);

} // namespace offloadcc::rt

#endif
