// A plugin of Clang or LLVM binds to their shared libraries, and cannot work in
// a command that holds its own copy of them.
#ifndef OFFLOADCC_DRIVER_PLUGINS_H
#define OFFLOADCC_DRIVER_PLUGINS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace offloadcc::driver {

/// If \p Args may load a plugin, replaces this process with the program that is
/// linked to the shared libraries, run under \p Name.
llvm::Error handOverForPlugins(const char *Name,
                               llvm::ArrayRef<const char *> Args);

} // namespace offloadcc::driver

#endif
