// Which device the directives use. OpenACC keeps a choice for each host thread,
// and OpenMP one for each task.
#ifndef OFFLOADCC_MIGRATE_OPENACC_DEVICES_H
#define OFFLOADCC_MIGRATE_OPENACC_DEVICES_H

#include "Rewrite.h"

namespace offloadcc::migrate {

/// `init`, `shutdown` and `set`.
void translateDeviceChoice(Rewrite &Out, const Construct &D, Replacement &New);

/// The definition of `device_numbered`, which wraps a number around.
extern const llvm::StringLiteral DeviceNumbered;

/// Whether \p Number may be negative, or past the last device.
bool mayWrapAround(const Program &P, const clang::Expr *Number);

/// Declines the threads that would lose a choice of device. Call after
/// learnOfThreads().
void checkDeviceChoices(Unit &U);

} // namespace offloadcc::migrate

#endif
