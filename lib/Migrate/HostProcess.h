// What a program may do to its own process under our runtime, and not under
// OpenMP's.
#ifndef OFFLOADCC_MIGRATE_HOSTPROCESS_H
#define OFFLOADCC_MIGRATE_HOSTPROCESS_H

#include "Unit.h"

namespace offloadcc::migrate {

/// Declines each call that OpenMP's threads or devices would upset: `fork`,
/// an early end of the main thread, a late signal mask, and floating-point
/// modes. Call after learnOffloadingFunctions().
void checkHostProcess(Unit &U);

} // namespace offloadcc::migrate

#endif
