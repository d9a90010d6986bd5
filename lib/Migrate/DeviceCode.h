#ifndef OFFLOADCC_MIGRATE_DEVICECODE_H
#define OFFLOADCC_MIGRATE_DEVICECODE_H

#include "Rewrite.h"

namespace offloadcc::migrate {

/// Declines a region whose code would do something else on OpenMP's device, as
/// when it needs a function's address or a library's state to be the device's.
void checkDeviceCode(Rewrite &Out, const Construct &Region);

} // namespace offloadcc::migrate

#endif
