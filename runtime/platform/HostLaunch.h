// Runs a region on the host, with no data moved.
#ifndef OFFLOADCC_RUNTIME_PLATFORM_HOSTLAUNCH_H
#define OFFLOADCC_RUNTIME_PLATFORM_HOSTLAUNCH_H

#include "core/Device.h"

namespace offloadcc::rt {

/// Runs a region on the calling thread, as one gang, on the host's variables.
void runInPlace(const offloadcc_launch &Request, Dialect Source);

/// Like runInPlace, but with the gangs that the request allows.
void runOnHost(const offloadcc_launch &Request, Dialect Source);

} // namespace offloadcc::rt

#endif
