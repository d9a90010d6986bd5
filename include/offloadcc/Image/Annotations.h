// The annotations with which offloadcc/kernel.h marks C and C++ functions.
#ifndef OFFLOADCC_IMAGE_ANNOTATIONS_H
#define OFFLOADCC_IMAGE_ANNOTATIONS_H

#include "offloadcc/Image/Unit.h"

namespace offloadcc {

/// The functions of \p M that are marked OFFLOADCC_KERNEL.
std::vector<KernelSymbol> annotatedKernels(const llvm::Module &M);

/// Gives each OFFLOADCC_PRIMITIVE of \p M the attribute by which a GPU's image
/// finds it. Unlike an annotation, that does not keep the function alive.
void markPrimitives(llvm::Module &M);

} // namespace offloadcc

#endif
