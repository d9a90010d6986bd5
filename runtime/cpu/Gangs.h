// Runs a kernel's gangs on the processor.
#ifndef OFFLOADCC_RUNTIME_CPU_GANGS_H
#define OFFLOADCC_RUNTIME_CPU_GANGS_H

#include "core/Device.h"

namespace offloadcc::rt {

/// Returns when all gangs have. \p Device is -1 for the host.
void runKernel(const Launch &Kernel, int Device);

} // namespace offloadcc::rt

#endif
