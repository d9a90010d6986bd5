// Remembers the bytes that unfinished operations use, and reports another use
// of them that no wait separates. Thread-safe. Call it without the tracker's
// lock.
#ifndef OFFLOADCC_RUNTIME_CHECK_MISSINGWAITS_H
#define OFFLOADCC_RUNTIME_CHECK_MISSINGWAITS_H

#include "check/AccessLog.h"
#include "check/Order.h"
#include "offloadcc/check.h"

namespace offloadcc::rt::check {

/// The MPI requests in progress on bytes that the checker watches.
inline std::atomic<int> OpenRequestCount = 0;

/// If not, a synchronous operation needs no log.
inline bool hasUnfinishedOperations() {
  return HasUnawaitedWork.load(std::memory_order_relaxed) ||
         OpenRequestCount.load(std::memory_order_relaxed);
}

/// Tells the user how to wait for \p Earlier.
std::string adviseWait(const QueuedOperation &Earlier);

/// Compares the accesses of \p New, which started at \p Start, with those of
/// the unfinished operations. Keeps them if \p New is unfinished itself.
void checkOrder(const std::shared_ptr<QueuedOperation> &New,
                const VectorClock &Start, AccessLog &Log);

/// The host writes mapped bytes, which an upload may have yet to read.
void checkHostWrite(Range Bytes, const offloadcc_access_site &Site);

/// The host hands the device address \p At to a library. \p Site may be null.
void checkHandOver(Address At, const offloadcc_access_site *Site);

/// \p Bytes ceases to exist. If it is device memory, no MPI request may be
/// using it.
void endUses(Range Bytes);

} // namespace offloadcc::rt::check

#endif
