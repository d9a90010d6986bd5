// Spreads gangs and large copies over the processors.
#ifndef OFFLOADCC_RUNTIME_CPU_THREADPOOL_H
#define OFFLOADCC_RUNTIME_CPU_THREADPOOL_H

#include "cpu/Threads.h"
#include <memory>

namespace offloadcc::rt {

/// Thread-safe, and never destroyed. The caller takes part, and takes over from
/// any thread that is busy or slow to wake, so no call waits to begin.
class ThreadPool {
public:
  /// The pool that all CPU devices share.
  static ThreadPool &shared();

  /// Counts the caller.
  int threadCount() const { return ThreadCount; }

  /// Calls \p Body with each index below \p Count. A thread starts on the same
  /// share every time, which keeps its data in its cache. Each call starts in
  /// the caller's floating-point modes, and the caller gets their flags.
  template <typename Function>
  void forEach(std::ptrdiff_t Count, const Function &Body) {
    run(Count, &Body, [](const void *Closure, std::ptrdiff_t Index) {
      (*static_cast<const Function *>(Closure))(Index);
    });
  }

private:
  explicit ThreadPool(int ThreadCount);

  using Callback = void (*)(const void *, std::ptrdiff_t);
  struct Job;
  struct alignas(64) Helper {
    /// Null when idle, the job on offer, or the helper itself while it works.
    std::atomic<void *> Offer = nullptr;
    Notifier Wakeup;
  };

  void run(std::ptrdiff_t Count, const void *Closure, Callback Call);
  void startHelpers();
  [[noreturn]] void serve(int Share);

  int ThreadCount;
  std::unique_ptr<Helper[]> Helpers;
  std::atomic<bool> HasHelpers = false;
  Notifier JobEnds;
};

} // namespace offloadcc::rt

#endif
