// What a CPU device tells LEO code about itself.
#ifndef OFFLOADCC_RUNTIME_LEO_CARDENVIRONMENT_H
#define OFFLOADCC_RUNTIME_LEO_CARDENVIRONMENT_H

#include "core/Environment.h"

namespace offloadcc::rt {

/// The device's value of a variable: the host's, or under MIC_ENV_PREFIX only
/// what that passes on. Null if it has none.
char *deviceVariable(int Device, const char *Name);

inline std::optional<Setting> readDeviceSetting(int Device, const char *Name) {
  return makeSetting(Name, deviceVariable(Device, Name));
}

/// OFFLOADCC_CPU_PROCS, if set.
std::optional<int> requestedProcessors();

/// What omp_get_num_procs() gives on a device.
int reportedProcessors();

} // namespace offloadcc::rt

#endif
