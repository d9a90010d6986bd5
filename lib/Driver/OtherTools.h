// What the command does under the names of tools that are not compilers.
#ifndef OFFLOADCC_DRIVER_OTHERTOOLS_H
#define OFFLOADCC_DRIVER_OTHERTOOLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace offloadcc::driver {

/// As `xiar` or `xild`, Intel's archiver and linker. As `ld` and its kin, which
/// another compiler is led to by -B, so that it can link offloaded code.
/// Returns the exit status, or nothing if \p Name is none of these.
std::optional<int> runAsOtherTool(llvm::StringRef Name,
                                  llvm::ArrayRef<const char *> Args);

} // namespace offloadcc::driver

#endif
