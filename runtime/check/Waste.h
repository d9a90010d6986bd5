// OFFLOADCC_WASTE: counts the bytes that each directive moves for nothing, and
// prints a table at exit. Each byte that a transfer fills is tagged with the
// transfer's row of the table, until it is read or overwritten.
#ifndef OFFLOADCC_RUNTIME_CHECK_WASTE_H
#define OFFLOADCC_RUNTIME_CHECK_WASTE_H

#include "core/Device.h"

namespace offloadcc::rt::check {

/// Set before any device opens. The rest is called only if it is true.
inline bool IsCountingWaste = false;

/// Reads the environment.
void startCountingWaste();

/// Comes before the copy. Takes a share of the tracker's lock.
void countTransfer(Direction Way, Range To, Range From, const char *Variable);
void countAccess(Range Bytes, bool Writes);
/// A library may read and write all the data that follows \p At.
void countLibraryUse(Address At);
/// Comes before the states change. \p Host is empty if there is no host copy.
void countUnmapped(Range Host, Range Device);

} // namespace offloadcc::rt::check

#endif
