// Describes what the runtime does as the events of acc_callback.h.
#ifndef OFFLOADCC_RUNTIME_CORE_TOOLEVENTS_H
#define OFFLOADCC_RUNTIME_CORE_TOOLEVENTS_H

#include "core/Activity.h"
#include "core/Callbacks.h"

namespace offloadcc::rt {

/// The construct that the calling thread's events are part of.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local acc_construct_t
    ThisConstruct = acc_construct_runtime_api;

struct ToolEvent;

/// Raises a start event, and the matching end event when it is destroyed.
class EventPair {
public:
  EventPair() = default;
  /// For a whole directive, or for the part of one that maps data.
  EventPair(acc_event_t Start, const Queue &On, bool IsImplicit = false) {
    if (HasCallbacks.load(std::memory_order_relaxed))
      begin(Start, On, IsImplicit);
  }
  /// For a launch, a copy or a wait. Other activities raise nothing.
  explicit EventPair(const Activity &Event);

  void end() { Open.reset(); }

private:
  struct Ender {
    void operator()(ToolEvent *Started) const;
  };

  void begin(acc_event_t Start, const Queue &On, bool IsImplicit);

  std::unique_ptr<ToolEvent, Ender> Open;
};

/// For an allocation or a mapping, or the end of one. Others raise nothing.
void raiseEvent(const Activity &Event);

void raiseError(acc_error_t Code, const std::string &Message);

/// Raises the events of a device's start, unless tools have had them already.
/// Any other event on the device does that first.
void announceDevice(Context &Target);

/// Calls \p Work between the events of a shutdown, if the device has started.
void announceShutdown(Context &Target, const std::function<void()> &Work);

} // namespace offloadcc::rt

#endif
