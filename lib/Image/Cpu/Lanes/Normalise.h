#ifndef OFFLOADCC_IMAGE_CPU_LANES_NORMALISE_H
#define OFFLOADCC_IMAGE_CPU_LANES_NORMALISE_H

#include "llvm/IR/PassManager.h"

namespace offloadcc::image {

/// A longer body has work enough to keep the processor busy, and its wide copy
/// would be slow to compile.
inline constexpr unsigned MaxLaneInstructions = 4000;

/// Reduces Iteration::Body to the few forms that the widening knows: routines
/// are inlined, `memset` and `memcpy` are loops, a `switch` is branches, an
/// address is a pointer plus bytes, and loops are simplified and in LCSSA form.
void normalise(llvm::Function &Body, llvm::FunctionAnalysisManager &Analyses);

} // namespace offloadcc::image

#endif
