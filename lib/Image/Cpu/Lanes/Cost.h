// Estimates of time, in cycles, from LLVM's tables and block frequencies.
#ifndef OFFLOADCC_IMAGE_CPU_LANES_COST_H
#define OFFLOADCC_IMAGE_CPU_LANES_COST_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class BranchInst;
class CallInst;
class TargetTransformInfo;
} // namespace llvm

namespace offloadcc::image {

struct Estimate {
  double AsItIs = 0;
  /// Once LLVM has vectorised those innermost loops that it is likely to.
  double WithInnerVectors = 0;
};

using BranchTest = llvm::function_ref<bool(const llvm::BranchInst &)>;

/// For one call of \p F. \p IsErratic finds the branches that are hard to
/// guess.
Estimate estimateTime(llvm::Function &F,
                      llvm::FunctionAnalysisManager &Analyses,
                      BranchTest IsErratic = nullptr);

/// Whether \p Call stays a call, as `llvm.exp` does and `llvm.sqrt` does not.
bool callsLibrary(const llvm::CallInst &Call,
                  const llvm::TargetTransformInfo &Target);

} // namespace offloadcc::image

#endif
