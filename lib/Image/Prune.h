#ifndef OFFLOADCC_IMAGE_PRUNE_H
#define OFFLOADCC_IMAGE_PRUNE_H

#include "offloadcc/Image/Images.h"

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Cuts the merged units down to the device's program: the kernels, what they
/// reach, and the constructors of the globals that are reached or marked.
/// Afterwards a definition is external only if the runtime looks it up.
std::vector<StaleGlobal> prune(llvm::Module &Merged, const ImageOptions &Opts);

} // namespace offloadcc::image

#endif
