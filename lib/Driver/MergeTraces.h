// Joins the OFFLOADCC_TRACE files of several processes into one timeline.
#ifndef OFFLOADCC_DRIVER_MERGETRACES_H
#define OFFLOADCC_DRIVER_MERGETRACES_H

#include "llvm/ADT/ArrayRef.h"

namespace offloadcc::driver {

/// \p Args are the files, and `-o FILE` unless the result is to be printed.
/// Prints an error if it fails.
bool mergeTraces(llvm::ArrayRef<const char *> Args);

} // namespace offloadcc::driver

#endif
