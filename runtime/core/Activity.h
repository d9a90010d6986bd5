// What the runtime does for a directive, as reports and tools are told of it.
#ifndef OFFLOADCC_RUNTIME_CORE_ACTIVITY_H
#define OFFLOADCC_RUNTIME_CORE_ACTIVITY_H

#include "core/Context.h"

namespace offloadcc::rt {

enum class Action {
  Launch,
  Upload,
  Download,
  DeviceCopy,
  EnterCompute,
  EnterData,
  ExitData,
  Update,
  Wait,
  Allocate,
  Release,
  Map,
  Unmap
};

/// Something done for the directive that the calling thread is in.
struct Activity {
  Action What;
  const Queue &Where;
  const char *Variable = "";
  std::size_t Bytes = 0;
  /// Where the data starts on each side, or 0.
  Address Host = 0, OnDevice = 0;
  LaunchShape Shape{};
};

/// Numbers the host's threads from 1, in the order that they first ask.
inline int hostThreadNumber() {
  static std::atomic<int> Count = 0;
  static thread_local const int Number = ++Count;
  return Number;
}

} // namespace offloadcc::rt

#endif
