// What the rest of the runtime tells the data checker. When it is off, each
// hook costs one test.
#ifndef OFFLOADCC_RUNTIME_CHECK_HOOKS_H
#define OFFLOADCC_RUNTIME_CHECK_HOOKS_H

#include "core/Context.h"
#include "core/Mapping.h"
#include <atomic>

namespace offloadcc::rt::check {

/// Whether some object was built with --check. Set before any device opens.
inline bool IsOn = false;

/// Set for good once a queued region has been left to wait for the host.
inline std::atomic<bool> HasStopped = false;

/// Set whenever device code polls a value and finds it unchanged.
inline std::atomic<bool> IsPolling = false;

/// The next two are called only when IsOn.
///
/// Makes \p Real finish each operation before the call returns, so that the
/// checker sees them in one order, while it still seems asynchronous.
std::unique_ptr<Device> watch(std::unique_ptr<Device> Real);

/// Gives zeroed blocks between two guard zones, and delays their reuse.
BlockAllocator &guardedAllocator();

void recordMapped(const Mapping &New);
void recordInitialised(const Mapping &Global);
void recordUnmapped(const Mapping &Old);
void recordSkippedCopy(const Mapping &Existing, Direction Way);

/// \p New has its memory, and nothing has been copied to it.
inline void mapped(const Mapping &New) {
  if (IsOn)
    recordMapped(New);
}
/// The device's copy has its initialiser's value.
inline void initialised(const Mapping &Global) {
  if (IsOn)
    recordInitialised(Global);
}
/// Comes before its memory is released.
inline void unmapped(const Mapping &Old) {
  if (IsOn)
    recordUnmapped(Old);
}
/// A reference count kept the current directive from copying.
inline void skippedCopy(const Mapping &Existing, Direction Way) {
  if (IsOn)
    recordSkippedCopy(Existing, Way);
}

} // namespace offloadcc::rt::check

#endif
