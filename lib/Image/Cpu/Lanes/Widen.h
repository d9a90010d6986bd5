#ifndef OFFLOADCC_IMAGE_CPU_LANES_WIDEN_H
#define OFFLOADCC_IMAGE_CPU_LANES_WIDEN_H

#include "Legality.h"

namespace offloadcc::image {

/// A function that runs \p Width iterations at once, up to 64. It takes the
/// arguments of Iteration::Body, with the first lane's counters and a vector
/// behind each carried pointer. If \p IsMasked it also takes the mask of the
/// lanes that run, which has the first.
ScratchFunction widen(const LaneAnalysis &Known, unsigned Width, bool IsMasked,
                      llvm::FunctionAnalysisManager &Analyses);

} // namespace offloadcc::image

#endif
