// The offloadcc command.
#ifndef OFFLOADCC_DRIVER_DRIVER_H
#define OFFLOADCC_DRIVER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"

namespace offloadcc {

/// Does what \p Argv asks, in the manner that its first word names, and returns
/// the exit status.
int runDriver(llvm::ArrayRef<const char *> Argv);

} // namespace offloadcc

#endif
