#include "check/Order.h"
#include <mutex>

namespace offloadcc::rt::check {
namespace {

struct Clocks {
  std::mutex Lock;
  VectorClock Host;
  /// By Timeline::Index.
  std::vector<VectorClock> Queues;
};

Clocks &clocks() {
  static auto &All = *new Clocks;
  return All;
}

void join(VectorClock &Into, const VectorClock &Other) {
  Into.resize(std::max(Into.size(), Other.size()));
  for (std::size_t I = 0; I < Other.size(); ++I)
    Into[I] = std::max(Into[I], Other[I]);
}

} // namespace

Timeline &createTimeline() {
  Clocks &All = clocks();
  std::scoped_lock Guard(All.Lock);
  All.Host.push_back(0);
  All.Queues.emplace_back(All.Host.size());
  return *new Timeline{All.Host.size() - 1};
}

VectorClock enqueue(QueuedOperation &New, const Timeline *Queue) {
  Clocks &All = clocks();
  std::scoped_lock Guard(All.Lock);
  if (!Queue)
    return All.Host;
  VectorClock &Own = All.Queues[Queue->Index];
  join(Own, All.Host);
  New.Queue = Queue;
  New.Ticket = ++Own[Queue->Index];
  HasUnawaitedWork = true;
  return Own;
}

VectorClock endOf(const Timeline &Queue) {
  std::scoped_lock Guard(clocks().Lock);
  return clocks().Queues[Queue.Index];
}

void queueWaits(const Timeline &Queue, const VectorClock &When) {
  std::scoped_lock Guard(clocks().Lock);
  join(clocks().Queues[Queue.Index], When);
}

VectorClock hostClock() {
  std::scoped_lock Guard(clocks().Lock);
  return clocks().Host;
}

bool hasHostWaitedFor(const VectorClock &When) {
  std::scoped_lock Guard(clocks().Lock);
  assert(When.size() <= clocks().Host.size());
  return std::equal(When.begin(), When.end(), clocks().Host.begin(),
                    std::less_equal());
}

void hostWaits(const VectorClock &When) {
  Clocks &All = clocks();
  std::scoped_lock Guard(All.Lock);
  join(All.Host, When);
  bool IsAnyAhead = false;
  for (std::size_t I = 0; I < All.Queues.size(); ++I)
    IsAnyAhead |= All.Queues[I][I] > All.Host[I];
  HasUnawaitedWork = IsAnyAhead;
}

} // namespace offloadcc::rt::check
