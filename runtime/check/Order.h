// The order that queues and waits guarantee, kept as vector clocks. Operations
// run at once under --check, but one counts as unfinished until the program has
// waited for it, so reports do not depend on timing.
//
// The host threads share one clock: a wait by any of them counts for all.
// Everything here is thread-safe.
#ifndef OFFLOADCC_RUNTIME_CHECK_ORDER_H
#define OFFLOADCC_RUNTIME_CHECK_ORDER_H

#include "core/Device.h"
#include <atomic>
#include <vector>

namespace offloadcc::rt::check {

/// For each queue, how many of its operations are sure to have finished.
using VectorClock = std::vector<std::uint64_t>;

/// An asynchronous queue. Never destroyed.
struct Timeline {
  /// Its place in a vector clock.
  std::size_t Index;
  QueueKind Kind = QueueKind::Internal;
  std::string Name{};
  /// The program has taken the queue's stream, to give a library work on it.
  std::atomic<bool> IsSharedWithLibrary = false;
};

/// A launch, a copy or an MPI call.
struct QueuedOperation {
  enum Type { Region, Upload, Download, DeviceCopy, Mpi };

  Type What;
  std::string Place;
  /// For an MPI call, the function.
  std::string Function{};
  /// Null if it is synchronous, or an MPI call.
  const Timeline *Queue = nullptr;
  /// Counts the queue's operations from 1.
  std::uint64_t Ticket = 0;
  /// Without --check, this upload reads its source after the directive returns.
  bool ReadsSourceLater = false;
  /// An MPI request that has not been completed.
  std::atomic<bool> IsOpenRequest = false;

  /// Whether it has finished at the time \p When.
  bool precedes(const VectorClock &When) const {
    return Queue ? Queue->Index < When.size() && Ticket <= When[Queue->Index]
                 : !IsOpenRequest;
  }
};

Timeline &createTimeline();

/// Puts \p New at the end of \p Queue, which is null for a synchronous
/// operation. Returns the time at which it starts.
VectorClock enqueue(QueuedOperation &New, const Timeline *Queue);

/// The time at which the work given to \p Queue so far has finished.
VectorClock endOf(const Timeline &Queue);
/// Holds the later work of \p Queue until \p When.
void queueWaits(const Timeline &Queue, const VectorClock &When);

VectorClock hostClock();
bool hasHostWaitedFor(const VectorClock &When);
void hostWaits(const VectorClock &When);

/// Whether some queue has work that the host has not waited for.
inline std::atomic<bool> HasUnawaitedWork = false;

/// How many operations a queue may be ahead of the host.
inline constexpr std::uint64_t MaxUnawaited = 4096;

} // namespace offloadcc::rt::check

#endif
