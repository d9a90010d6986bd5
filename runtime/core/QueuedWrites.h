// Knows which host bytes queued downloads have yet to fill. An asynchronous
// upload of any others can read them at its directive.
#ifndef OFFLOADCC_RUNTIME_CORE_QUEUEDWRITES_H
#define OFFLOADCC_RUNTIME_CORE_QUEUEDWRITES_H

#include "core/Context.h"

namespace offloadcc::rt {

/// The work that \p On has been given so far writes \p Host.
void noteQueuedWrite(const Queue &On, Range Host);

/// Whether unfinished work, on any queue of any device, may write \p Host.
bool hasQueuedWrite(Range Host);

} // namespace offloadcc::rt

#endif
