// Decides whether a suspect access is a fault, and says so.
#ifndef OFFLOADCC_RUNTIME_CHECK_DIAGNOSE_H
#define OFFLOADCC_RUNTIME_CHECK_DIAGNOSE_H

#include "core/Range.h"
#include "offloadcc/check.h"

namespace offloadcc::rt::check {

enum class Side { Host, Device };

/// Reports the access if it is wrong, and records it if it is a write.
void diagnoseAccess(Side By, Range Bytes, offloadcc_access_site &Site);

} // namespace offloadcc::rt::check

#endif
