#ifndef OFFLOADCC_IMAGE_CPU_LANES_LEGALITY_H
#define OFFLOADCC_IMAGE_CPU_LANES_LEGALITY_H

#include "Divergence.h"
#include "Iteration.h"
#include "LaneStrides.h"
#include "llvm/Analysis/IVDescriptors.h"

namespace offloadcc::image {

/// What is known of an iteration that can run beside others.
struct LaneAnalysis {
  LaneAnalysis(Iteration Copied, llvm::FunctionAnalysisManager &Analyses);

  Iteration It;
  /// See findInterleavedPointers().
  llvm::DenseSet<const llvm::Value *> Interleaved;
  Divergence Flow;
  LaneStrides Strides;
  /// The operation on each of Iteration::Carried.
  llvm::SmallVector<llvm::RecurKind> Reductions;
};

/// \p L is as copyIteration() needs it, and its iterations are known to share
/// no memory that one of them writes, except on the stack. An error says, in
/// the user's terms, why they cannot run side by side.
llvm::Expected<std::unique_ptr<LaneAnalysis>>
analyseLanes(llvm::Loop &L, llvm::FunctionAnalysisManager &Analyses);

} // namespace offloadcc::image

#endif
