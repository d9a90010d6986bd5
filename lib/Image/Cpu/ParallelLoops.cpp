#include "ParallelLoops.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

bool mayStoreToStack(const Instruction &Step) {
  const auto *Store = dyn_cast<StoreInst>(&Step);
  if (!Store)
    return false;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Store->getPointerOperand(), Objects, /*LI=*/nullptr,
                       /*MaxLookup=*/0);
  return any_of(Objects, IsaPred<AllocaInst>);
}

struct UnmarkStackStores : PassInfoMixin<UnmarkStackStores> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    bool Changed = false;
    for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
      if (!L->isAnnotatedParallel())
        continue;
      // A loop is parallel only while all its accesses are in its group.
      for (BasicBlock *Block : L->blocks())
        for (Instruction &Step : *Block)
          if (mayStoreToStack(Step)) {
            Step.setMetadata(LLVMContext::MD_access_group, nullptr);
            Changed = true;
          }
    }
    return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                   : PreservedAnalyses::all();
  }
};

} // namespace

void registerStackStoreUnmarking(PassBuilder &Builder) {
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(UnmarkStackStores());
      });
}

} // namespace offloadcc::image
