// Runs the iterations of a parallel loop as the lanes of vectors, whatever
// loops and branches they hold. LLVM itself takes only innermost loops. Each
// lane keeps its order of operations, so only a reduction is regrouped.
#ifndef OFFLOADCC_IMAGE_CPU_LANES_VECTORISER_H
#define OFFLOADCC_IMAGE_CPU_LANES_VECTORISER_H

#include "offloadcc/Image/Images.h"
#include "llvm/IR/PassManager.h"

namespace offloadcc::image {

/// Takes the loops under OFFLOADCC_OUTER_INDEPENDENT or `omp simd`.
class LaneVectoriser : public llvm::PassInfoMixin<LaneVectoriser> {
public:
  /// \p Remarks, unless it is null, is told what became of each loop.
  explicit LaneVectoriser(std::vector<LoopRemark> *Remarks)
      : Remarks(Remarks) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);

private:
  std::vector<LoopRemark> *Remarks;
};

} // namespace offloadcc::image

#endif
