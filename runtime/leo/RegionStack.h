// Gives a LEO region the stack that it had on the card, whichever thread runs
// it.
#ifndef OFFLOADCC_RUNTIME_LEO_REGIONSTACK_H
#define OFFLOADCC_RUNTIME_LEO_REGIONSTACK_H

#include <functional>

namespace offloadcc::rt {

/// Runs \p Body on this thread, on a stack of MIC_STACKSIZE bytes. An
/// overflow of that stack is an error that says so.
void runOnRegionStack(const std::function<void()> &Body);

} // namespace offloadcc::rt

#endif
