// The callbacks that tools have registered through acc_callback.h.
#ifndef OFFLOADCC_RUNTIME_CORE_CALLBACKS_H
#define OFFLOADCC_RUNTIME_CORE_CALLBACKS_H

#include "acc_callback.h"
#include <atomic>

namespace offloadcc::rt {

/// Set by the first registration, and never cleared.
inline std::atomic<bool> HasCallbacks = false;

/// Calls the `acc_register_library` that the program links, and that of each
/// library in ACC_PROFLIB. Only the first call does anything.
void loadTools();

/// Calls those that are registered and enabled for the event in \p Where.
void runCallbacks(acc_callback_info &Where, acc_event_info &What,
                  acc_api_info &Api);

} // namespace offloadcc::rt

#endif
