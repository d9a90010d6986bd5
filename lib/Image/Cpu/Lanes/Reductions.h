#ifndef OFFLOADCC_IMAGE_CPU_LANES_REDUCTIONS_H
#define OFFLOADCC_IMAGE_CPU_LANES_REDUCTIONS_H

#include "llvm/Analysis/IVDescriptors.h"
#include <optional>

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace offloadcc::image {

/// The operation, if the iteration does nothing with the value at \p Carried
/// but to combine others with it, on any of its paths and in any of its loops.
/// The steps then lose their promises not to overflow, which regrouping breaks.
std::optional<llvm::RecurKind> takeAsReduction(llvm::Argument &Carried);

/// What \p Width lanes start from, if together they are to carry on from
/// \p Start.
llvm::Value *spreadOverLanes(llvm::IRBuilderBase &Builder, llvm::RecurKind Kind,
                             llvm::Value *Start, unsigned Width);

llvm::Value *combineLanes(llvm::IRBuilderBase &Builder, llvm::RecurKind Kind,
                          llvm::Value *Lanes);

} // namespace offloadcc::image

#endif
