// Opens the back ends, and puts the checker in front of them if it is on.
// Devices are never destroyed, because the destructors of a program's globals
// may still run directives.
#ifndef OFFLOADCC_RUNTIME_PLATFORM_PLATFORM_H
#define OFFLOADCC_RUNTIME_PLATFORM_PLATFORM_H

#include "core/Context.h"

namespace offloadcc::rt {

enum class DeviceKind { Host, Cpu, Cuda };

DeviceKind kindOf(Context &Target);

/// OFFLOADCC_DEVICE, if set.
std::optional<DeviceKind> requestedKind();

/// Opens the devices of that kind on the first call. The host is one device,
/// and only CUDA's list can be empty.
std::span<Context *const> devicesOf(DeviceKind Kind);

inline Context &hostContext() { return *devicesOf(DeviceKind::Host).front(); }

/// Whether the directive at \p Site was reached from device code, and so runs
/// in place.
bool isInDeviceCode(const offloadcc_site *Site);

/// Takes the code of \p Module off each device that has it.
void unloadEverywhere(const offloadcc_module &Module);

} // namespace offloadcc::rt

#endif
