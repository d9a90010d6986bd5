#ifndef OFFLOADCC_IMAGE_STALEGLOBALS_H
#define OFFLOADCC_IMAGE_STALEGLOBALS_H

#include "offloadcc/Image/Images.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Looks through \p Merged, which still has the host's code, for globals that
/// no directive names, the device only reads, and the host alone sets.
std::vector<StaleGlobal> findStaleGlobals(
    llvm::Module &Merged,
    llvm::function_ref<bool(const llvm::GlobalValue &)> IsOnDevice);

} // namespace offloadcc::image

#endif
