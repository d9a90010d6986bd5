// Gives a LEO region the stack that it had on the card, whichever thread runs
// it.
#ifndef OFFLOADCC_RUNTIME_CPU_REGIONSTACK_H
#define OFFLOADCC_RUNTIME_CPU_REGIONSTACK_H

#include "core/Range.h"
#include <functional>

namespace offloadcc::rt {

/// Runs \p Body on this thread, on a stack of MIC_STACKSIZE bytes.
void runOnRegionStack(const std::function<void()> &Body);

/// Ends the program if \p Fault is just past this thread's region stack.
void reportIfStackOverflow(Address Fault);

} // namespace offloadcc::rt

#endif
