// Starting threads, and waiting for them with little delay.
#ifndef OFFLOADCC_RUNTIME_CPU_THREADS_H
#define OFFLOADCC_RUNTIME_CPU_THREADS_H

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <sched.h>

namespace offloadcc::rt {

/// Runs \p Body on a detached thread with room for large private arrays. It
/// takes no asynchronous signal, and does not keep the process alive.
void startThread(std::function<void()> Body);

/// The processors that this process may use, and has the quota to keep busy.
int processorCount();

/// Polls \p IsReady for about \p Limit. It yields, because spinning starves the
/// thread that is awaited whenever the two share a core.
template <typename Condition>
bool pollFor(std::chrono::microseconds Limit, Condition &&IsReady) {
  constexpr int SpinsBetweenYields = 32;
  std::chrono::steady_clock::time_point Deadline{};
  for (;;) {
    for (int I = 0; I < SpinsBetweenYields; ++I) {
      if (IsReady())
        return true;
      __builtin_ia32_pause();
    }
    auto Now = std::chrono::steady_clock::now();
    if (Deadline == decltype(Deadline){})
      Deadline = Now + Limit;
    else if (Now > Deadline)
      return false;
    sched_yield();
  }
}

/// Lets threads sleep until a condition on sequentially consistent atomics
/// holds. notify() costs one load when none sleeps.
class Notifier {
public:
  template <typename Condition>
  void waitUntil(std::chrono::microseconds SpinTime, Condition &&IsReady) {
    if (pollFor(SpinTime, IsReady))
      return;
    std::unique_lock Guard(Lock);
    ++Sleepers;
    Wakeup.wait(Guard, IsReady);
    --Sleepers;
  }

  void notify() {
    if (Sleepers == 0)
      return;
    {
      std::scoped_lock Guard(Lock);
    }
    Wakeup.notify_all();
  }

private:
  std::atomic<int> Sleepers = 0;
  std::mutex Lock;
  std::condition_variable Wakeup;
};

} // namespace offloadcc::rt

#endif
