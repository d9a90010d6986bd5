#include "cpu/Threads.h"
#include "core/Error.h"
#include "cpu/LastThread.h"
#include "cpu/ProcessorQuota.h"
#include <pthread.h>

namespace offloadcc::rt {

using Task = std::function<void()>;

static const cpu_set_t &allowedProcessors() {
  static const cpu_set_t Allowed = [] {
    cpu_set_t Set{};
    sched_getaffinity(0, sizeof Set, &Set);
    return Set;
  }();
  return Allowed;
}

/// Asks before an OpenMP library can bind the first thread to one core.
[[gnu::constructor]] static void readProcessorsEarly() { allowedProcessors(); }

void startThread(Task Body) {
  constexpr std::size_t MinStackSize = std::size_t{64} << 20;
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  std::size_t StackSize = 0;
  pthread_attr_getstacksize(&Attributes, &StackSize);
  pthread_attr_setstacksize(&Attributes, std::max(StackSize, MinStackSize));
  pthread_attr_setdetachstate(&Attributes, PTHREAD_CREATE_DETACHED);

  auto Run = [](void *Argument) -> void * {
    std::unique_ptr<Task> Owned(static_cast<Task *>(Argument));
    sched_setaffinity(0, sizeof(cpu_set_t), &allowedProcessors());
    markBackgroundThread();
    (*Owned)();
    return nullptr;
  };
  SignalsBlocked ForNewThread;
  pthread_t Thread;
  if (int Error =
          pthread_create(&Thread, &Attributes, Run, new Task(std::move(Body))))
    fatal("cannot start a device thread: {}", std::strerror(Error));
  pthread_attr_destroy(&Attributes);
}

int processorCount() {
  static const int Count = std::clamp(CPU_COUNT(&allowedProcessors()), 1,
                                      processorQuota().value_or(INT32_MAX));
  return Count;
}

} // namespace offloadcc::rt
