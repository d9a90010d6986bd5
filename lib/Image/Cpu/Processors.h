// Fits the CPU device's code to the levels of x86-64.
#ifndef OFFLOADCC_IMAGE_CPU_PROCESSORS_H
#define OFFLOADCC_IMAGE_CPU_PROCESSORS_H

#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// The levels that are worth an image each, lowest first.
std::vector<unsigned> chooseLevels(const llvm::Module &Pruned);

/// Makes the choices that are the same for every level.
void tuneVectors(llvm::Module &M);

/// Raises to \p Level the functions whose processor the user left open.
void retarget(llvm::Module &M, unsigned Level);

/// If the optimiser has found no use for what retarget() allowed, takes that
/// back and returns true.
bool takeBackLevel(llvm::Module &M);

} // namespace offloadcc::image

#endif
