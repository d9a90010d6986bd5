// Copies and launches on the processor.
#ifndef OFFLOADCC_RUNTIME_CPU_CPUSTREAM_H
#define OFFLOADCC_RUNTIME_CPU_CPUSTREAM_H

#include "core/Device.h"

namespace offloadcc::rt {

/// Does each operation on the calling thread. \p Device is -1 for the host.
std::unique_ptr<Stream> createDirectCpuStream(int Device);

/// Does them on a thread of its own.
std::unique_ptr<Stream> createCpuStream(int Device);

} // namespace offloadcc::rt

#endif
