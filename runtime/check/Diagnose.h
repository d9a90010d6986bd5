// Decides whether a suspect access is a fault, and says so.
#ifndef OFFLOADCC_RUNTIME_CHECK_DIAGNOSE_H
#define OFFLOADCC_RUNTIME_CHECK_DIAGNOSE_H

#include "core/Range.h"
#include "offloadcc/check.h"

namespace offloadcc::rt::check {

/// An address below this comes from a null pointer.
inline constexpr Address NullPageSize = 64 << 10;

enum class Side { Host, Device };

/// Reports the access if it is wrong, and records it if it is a write. \p Actor
/// is the subject of a report, in place of "the host" or "the device".
void diagnoseAccess(Side By, Range Bytes, offloadcc_access_site &Site,
                    const char *Actor = nullptr);

} // namespace offloadcc::rt::check

#endif
