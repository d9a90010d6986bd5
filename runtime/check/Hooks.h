// What the rest of the runtime tells the data checker. When it is off, each
// hook costs one test.
#ifndef OFFLOADCC_RUNTIME_CHECK_HOOKS_H
#define OFFLOADCC_RUNTIME_CHECK_HOOKS_H

#include "core/Context.h"
#include "core/Mapping.h"
#include "offloadcc/fortran.h"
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

void recordDescribed(const offloadcc_descriptor &Array);
void recordMapped(const Mapping &New, Dialect Source);
void recordName(const Mapping &Global, const char *Name);
void recordReused(const Mapping &Existing, bool IsPresentClause);
void recordAttached(const Mapping &Holder, Address Slot, const Attachment &New);
void recordInitialised(const Mapping &Global);
void recordUnmapped(const Mapping &Old);
void recordSkippedCopy(const Mapping &Existing, Direction Way);

/// A Fortran directive names \p Array, whose subscripts reports may give.
inline void described(const offloadcc_descriptor &Array) {
  if (IsOn)
    recordDescribed(Array);
}
/// \p New has its memory, and nothing has been copied to it.
inline void mapped(const Mapping &New, Dialect Source) {
  if (IsOn)
    recordMapped(New, Source);
}
/// No directive has named the marked global so far, so each side may be using a
/// copy of its own on purpose.
inline void unnamed(const Mapping &Global) {
  if (IsOn)
    recordName(Global, nullptr);
}
inline void named(const Mapping &Global, const char *Name) {
  if (IsOn)
    recordName(Global, Name);
}
/// The current directive has found \p Existing, instead of making a mapping.
inline void reused(const Mapping &Existing, bool IsPresentClause) {
  if (IsOn)
    recordReused(Existing, IsPresentClause);
}
/// A clause attaches the host's pointer at \p Slot, which lies in \p Holder.
inline void attached(const Mapping &Holder, Address Slot,
                     const Attachment &New) {
  if (IsOn)
    recordAttached(Holder, Slot, New);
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
