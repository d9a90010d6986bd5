// What the calling thread is doing.
#ifndef OFFLOADCC_RUNTIME_CORE_THREADSTATE_H
#define OFFLOADCC_RUNTIME_CORE_THREADSTATE_H

#include "core/Device.h"
#include "core/Process.h"
#include <atomic>

namespace offloadcc::rt {

/// The kernel that a thread of the CPU device or the host is running.
struct RunningKernel {
  const Launch *Request;
  offloadcc_gang_place Gang;
  /// Shared by the launch's gangs; null when there is only one.
  std::atomic<offloadcc_index> *FinishedGangs;
  /// The last gang of a thread's batch counts for them all, and the rest for 0.
  offloadcc_index CountsFor = 1;
};

struct ThreadState {
  /// The directive or routine that messages name.
  const offloadcc_site *Site = nullptr;
  const RunningKernel *Kernel = nullptr;
  /// The CPU device whose code is running, or -1.
  int Device = -1;
};

[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local ThreadState ThisThread;

/// Gives a variable another value until the end of the scope.
template <typename T> class Override {
public:
  Override(T &Variable, std::type_identity_t<T> Value)
      : Variable(Variable), Saved(Variable) {
    Variable = Value;
  }
  Override(const Override &) = delete;
  ~Override() { Variable = Saved; }

private:
  T &Variable;
  T Saved;
};

/// Opens each directive and routine.
class SiteScope : Override<const offloadcc_site *>, RuntimeScope {
public:
  explicit SiteScope(const offloadcc_site *Site)
      : Override(ThisThread.Site, Site) {
    if (isStranded())
      reportStranded();
  }
};

/// Makes messages name the enclosing function, for routines that users call.
#define OFFLOADCC_ROUTINE                                                      \
  static const offloadcc_site RoutineSite = {OFFLOADCC_ABI_VERSION, 0,         \
                                             nullptr, __func__};               \
  ::offloadcc::rt::SiteScope InRoutine(&RoutineSite)

} // namespace offloadcc::rt

#endif
