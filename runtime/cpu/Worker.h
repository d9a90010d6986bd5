// A thread that runs tasks in order.
#ifndef OFFLOADCC_RUNTIME_CPU_WORKER_H
#define OFFLOADCC_RUNTIME_CPU_WORKER_H

#include "core/Process.h"
#include "cpu/FloatingPoint.h"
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

  /// \p Task runs in the caller's floating-point modes. Blocks while the
  /// backlog is long, which bounds its memory.
  Ticket submit(std::function<void()> Task);
  Ticket lastTicket() const { return Submitted; }
  /// If so, the caller gets the floating-point flags that tasks have raised.
  bool hasFinished(Ticket Point) {
    if (Finished < Point)
      return false;
    tsanAcquire(&Finished);
    if (Flags)
      addFloatingPointFlags(Flags.exchange(0));
    return true;
  }
  void waitFor(Ticket Point);

private:
  struct Job {
    std::function<void()> Task;
    FloatingPointModes Modes;
  };

  Worker() = default;
  void finishBeforeFork();
  void forgetThread();
  [[noreturn]] void serve();

  std::mutex Lock; // Guards the next two.
  std::vector<Job> Pending;
  bool HasThread = false;
  std::atomic<Ticket> Submitted = 0, Finished = 0;
  std::atomic<unsigned> Flags = 0;
  Notifier NewWork, Progress;
  /// The one that was started before this.
  Worker *Older = nullptr;
};

} // namespace offloadcc::rt

#endif
