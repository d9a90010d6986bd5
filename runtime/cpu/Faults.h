// Says which region crashed, and why when the runtime knows.
#ifndef OFFLOADCC_RUNTIME_CPU_FAULTS_H
#define OFFLOADCC_RUNTIME_CPU_FAULTS_H

namespace offloadcc::rt {

/// Installs signal handlers. A signal that no region caused goes on to the
/// handler that was there before.
void catchKernelFaults();

} // namespace offloadcc::rt

#endif
