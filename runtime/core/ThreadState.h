// What the calling thread is doing.
#ifndef OFFLOADCC_RUNTIME_CORE_THREADSTATE_H
#define OFFLOADCC_RUNTIME_CORE_THREADSTATE_H

#include "core/Device.h"
#include "core/Process.h"
#include <atomic>

namespace offloadcc::rt {

/// The kernel that a host thread is running.
struct RunningKernel {
  const Launch *Request;
  offloadcc_gang_place Gang;
  /// Shared by the launch's gangs; null when there is only one.
  std::atomic<offloadcc_index> *FinishedGangs;
  /// What this gang adds to FinishedGangs: the size of its thread's batch if it
  /// is the last of the batch, and otherwise 0.
  offloadcc_index CountsFor = 1;
  /// See offloadcc_enter_lane().
  mutable offloadcc_index Worker = 0, Lane = 0;
};

struct ThreadState {
  /// The directive or routine that messages name.
  const offloadcc_site *Site = nullptr;
  const RunningKernel *Kernel = nullptr;
  /// The number of the device whose code the thread is running, or -1.
  int Device = -1;
};

[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local ThreadState ThisThread;

/// Gives a variable another value until the end of the scope.
template <typename T> class ScopedValue {
public:
  ScopedValue(T &Variable, std::type_identity_t<T> Value)
      : Variable(Variable), Saved(Variable) {
    Variable = Value;
  }
  ScopedValue(const ScopedValue &) = delete;
  ~ScopedValue() { Variable = Saved; }

private:
  T &Variable;
  T Saved;
};

/// Opens each directive and routine.
class SiteScope : ScopedValue<const offloadcc_site *>, RuntimeScope {
public:
  explicit SiteScope(const offloadcc_site *Site)
      : ScopedValue(ThisThread.Site, Site) {
    if (isBrokenByFork())
      reportBrokenByFork();
  }
};

/// Where the program calls a routine such as acc_copyin, and what it calls the
/// data. Only instrumented code says so.
struct RoutineCall {
  const offloadcc_site *Site = nullptr;
  const char *Variable = nullptr;
};

/// Set just before such a call.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local RoutineCall NextCall;

/// The variable of the latest routine that the thread has entered.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local const char
    *RoutineVariable = nullptr;

inline const char *routineVariable() {
  return RoutineVariable && *RoutineVariable ? RoutineVariable : "the data";
}

struct RoutineScope : SiteScope {
  explicit RoutineScope(const offloadcc_site *Own)
      : SiteScope(NextCall.Site ? NextCall.Site : Own) {
    RoutineVariable = NextCall.Variable;
    NextCall = {};
  }
};

/// Opens a routine that users call. Messages name the line of the call if that
/// is known, and otherwise the routine.
#define OFFLOADCC_ROUTINE                                                      \
  static const offloadcc_site RoutineSite = {OFFLOADCC_ABI_VERSION, 0,         \
                                             nullptr, __func__};               \
  ::offloadcc::rt::RoutineScope InRoutine(&RoutineSite)

} // namespace offloadcc::rt

#endif
