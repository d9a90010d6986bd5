// A thread that runs tasks in order.
#ifndef OFFLOADCC_RUNTIME_CPU_WORKER_H
#define OFFLOADCC_RUNTIME_CPU_WORKER_H

#include "cpu/Threads.h"
#include <cstdint>
#include <vector>

namespace offloadcc::rt {

/// Thread-safe. The thread never ends, so a worker is never destroyed.
class Worker {
public:
  /// The number of tasks submitted up to some point.
  using Ticket = std::uint64_t;

  static Worker &start();

  /// Blocks while the backlog is long, which bounds its memory.
  Ticket submit(std::function<void()> Task);
  Ticket lastTicket() const { return Submitted; }
  bool hasFinished(Ticket Point) const { return Finished >= Point; }
  void waitFor(Ticket Point);

private:
  Worker() = default;
  [[noreturn]] void serve();

  std::mutex Lock; // Guards Pending.
  std::vector<std::function<void()>> Pending;
  std::atomic<Ticket> Submitted = 0, Finished = 0;
  Doorbell Arrivals, Progress;
};

} // namespace offloadcc::rt

#endif
