// Reads the limit on processor time that a container or a batch system sets.
#ifndef OFFLOADCC_RUNTIME_CPU_PROCESSORQUOTA_H
#define OFFLOADCC_RUNTIME_CPU_PROCESSORQUOTA_H

#include <optional>
#include <string>

namespace offloadcc::rt {

/// How many processors the process's cgroups let it keep busy, rounded up, or
/// nothing if they set no limit. \p Root is put before /proc and /sys.
std::optional<int> processorQuota(const std::string &Root = "");

} // namespace offloadcc::rt

#endif
