#ifndef OFFLOADCC_IMAGE_CPU_MINMAXREDUCTIONS_H
#define OFFLOADCC_IMAGE_CPU_MINMAXREDUCTIONS_H

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Rewrites loops that find a floating-point maximum or minimum so that they
/// can be vectorised. \p M has been simplified.
void prepareMinMaxReductions(llvm::Module &M);

} // namespace offloadcc::image

#endif
