// What the rest of the checker tells the race detector of device code.
#ifndef OFFLOADCC_RUNTIME_CHECK_RACES_H
#define OFFLOADCC_RUNTIME_CHECK_RACES_H

#include "core/Range.h"
#include "offloadcc/check.h"
#include <span>

namespace offloadcc::rt::check::races {

class Detector;

/// Null unless the calling thread is in a watched loop or team.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local Detector *Watching =
    nullptr;

/// Called only if Watching is set.
void recordAccess(Range Bytes, const offloadcc_access_site &Site);
void recordSweeps(std::span<const offloadcc_sweep> Sweeps, std::size_t Trips);

void recordAllocated(Range Block);
/// Comes before the block is freed.
void recordFreed(Address Block);
/// Code with no checks is given \p At.
void recordPassedToLibrary(Address At);

} // namespace offloadcc::rt::check::races

#endif
