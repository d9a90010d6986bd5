#ifndef OFFLOADCC_DRIVER_LINK_LINK_H
#define OFFLOADCC_DRIVER_LINK_LINK_H

#include "offloadcc/Driver/CommandLine.h"

namespace offloadcc::driver {

/// Runs \p Linker as \p Args ask, adding the runtime and the device images if
/// the program has a use for them. Prints what goes wrong, and then leaves no
/// output.
bool link(llvm::StringRef Linker, llvm::ArrayRef<const char *> Args,
          const CommandLine &Command);

} // namespace offloadcc::driver

#endif
