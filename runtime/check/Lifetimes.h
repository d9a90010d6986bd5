// Host data that ends while it is mapped. That does no harm if the program then
// only deletes the mapping, or exits. So the report comes when the abandoned
// mapping is used, or could be mistaken for that of newer data.
//
// Thread-safe. Its lock comes after the tracker's.
#ifndef OFFLOADCC_RUNTIME_CHECK_LIFETIMES_H
#define OFFLOADCC_RUNTIME_CHECK_LIFETIMES_H

#include "check/Tracker.h"

namespace offloadcc::rt::check {

enum class Ending { Freed, OutOfScope };

/// The host's object that held \p Old has ended. \p Site may be null.
void abandon(const TrackedMapping &Old, Ending How,
             const offloadcc_access_site *Site);
void forgetAbandoned(const Mapping &Old);

/// The program has allocated or freed a block of the host's heap.
void noteHeapBlock(Range Block);
void forgetHeapBlock(Address Block);

void checkNewMapping(const TrackedMapping &New);
/// Comes before a copy that the program has asked for. Takes a share of the
/// tracker's lock.
void checkHostDataLives(Direction Way, Range To, Range From);

} // namespace offloadcc::rt::check

#endif
