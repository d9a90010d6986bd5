// Fits the CPU device's code to the levels of x86-64.
#ifndef OFFLOADCC_IMAGE_PROCESSORS_H
#define OFFLOADCC_IMAGE_PROCESSORS_H

#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// The levels that are worth an image each, lowest first.
std::vector<unsigned> chooseLevels(const llvm::Module &Pruned);

void tuneForLevel(llvm::Module &M, unsigned Level);

} // namespace offloadcc::image

#endif
