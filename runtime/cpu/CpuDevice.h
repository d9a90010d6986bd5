// The processor as a device with its own memory and globals, and as the host.
#ifndef OFFLOADCC_RUNTIME_CPU_CPUDEVICE_H
#define OFFLOADCC_RUNTIME_CPU_CPUDEVICE_H

#include "core/Device.h"
#include <vector>

namespace offloadcc::rt {

/// OFFLOADCC_CPU_DEVICES of them.
std::vector<std::unique_ptr<Device>> openCpuDevices();

/// One device that runs the host's build of each kernel.
std::vector<std::unique_ptr<Device>> openHostDevice();

} // namespace offloadcc::rt

#endif
