// Tells the user what the runtime does: NV_ACC_NOTIFY, NV_ACC_TIME,
// OFFLOADCC_TRACE and tools' callbacks. With none, each hook costs one test.
#ifndef OFFLOADCC_RUNTIME_CORE_MONITOR_H
#define OFFLOADCC_RUNTIME_CORE_MONITOR_H

#include "core/ToolEvents.h"
#include <chrono>

namespace offloadcc::rt {

using Clock = std::chrono::steady_clock;

/// A finished launch, copy or wait. It owns its text, since the library that
/// had the directive may be gone when reports are written.
struct Record {
  Action What;
  std::string File, Function, Variable;
  int Line;
  const Queue *Where;
  /// Numbered from 1.
  int HostThread;
  std::size_t Bytes;
  LaunchShape Shape;
  Clock::time_point Start{}, End{};
};

/// Reads the environment; only the first call does anything.
void startMonitor();

inline std::atomic<bool> IsMonitoring = false;

void logActivityNow(const Activity &Event);

/// For an activity that takes no time on a stream.
inline void logActivity(const Activity &Event) {
  if (IsMonitoring.load(std::memory_order_acquire))
    logActivityNow(Event);
}

/// Times the work that is given to the activity's queue within its scope.
class TimedActivity {
public:
  explicit TimedActivity(const Activity &Event) {
    if (IsMonitoring.load(std::memory_order_acquire))
      begin(Event);
  }
  TimedActivity(const TimedActivity &) = delete;
  ~TimedActivity() {
    if (Result)
      end();
  }

private:
  void begin(const Activity &Event);
  void end();

  EventPair ForTools;
  std::shared_ptr<Record> Result;
};

} // namespace offloadcc::rt

#endif
