// Says which region crashed, and why when the runtime knows.
#ifndef OFFLOADCC_RUNTIME_CPU_FAULTS_H
#define OFFLOADCC_RUNTIME_CPU_FAULTS_H

#include "core/Range.h"

namespace offloadcc::rt {

/// Installs signal handlers. A signal that no region caused goes on to the
/// handler that was there before.
void catchKernelFaults();

/// Has the handler call \p Explain with the address of each segmentation fault.
/// \p Explain ends the program with a message if it knows the cause.
void setFaultExplainer(void (*Explain)(Address));

} // namespace offloadcc::rt

#endif
