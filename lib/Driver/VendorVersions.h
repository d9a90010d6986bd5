#ifndef OFFLOADCC_DRIVER_VENDORVERSIONS_H
#define OFFLOADCC_DRIVER_VENDORVERSIONS_H

#include "offloadcc/Driver/CommandLine.h"

namespace offloadcc::driver {

/// What the vendor's compiler called \p Name prints for the version flag on
/// \p Line. Build systems recognise a compiler by that text.
std::string vendorVersion(llvm::StringRef Name, const CommandLine &Line);

} // namespace offloadcc::driver

#endif
