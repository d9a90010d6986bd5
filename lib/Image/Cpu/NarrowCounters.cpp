#include "NarrowCounters.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

bool isNarrowCounter(const SCEV *Value) {
  const auto *Widened = dyn_cast<SCEVIntegralCastExpr>(Value);
  return Widened && isa<SCEVAddRecExpr>(Widened->getOperand()) &&
         Widened->getOperand()->getType()->getIntegerBitWidth() < 32;
}

struct HideNarrowCounters : PassInfoMixin<HideNarrowCounters> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    auto &Loops = Analyses.getResult<LoopAnalysis>(F);
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    SmallVector<Use *> Subscripts;
    for (Instruction &Step : instructions(F))
      if (auto *Address = dyn_cast<GetElementPtrInst>(&Step);
          Address && Loops.getLoopFor(Step.getParent()))
        for (Use &Index : Address->indices())
          if (Evolution.isSCEVable(Index->getType()) &&
              SCEVExprContains(Evolution.getSCEV(Index), isNarrowCounter))
            Subscripts.push_back(&Index);
    // Scalar evolution does not look through a freeze.
    for (Use *Index : Subscripts)
      Index->set(new FreezeInst(
          *Index, "", cast<Instruction>(Index->getUser())->getIterator()));
    return Subscripts.empty() ? PreservedAnalyses::all()
                              : PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

} // namespace

void registerNarrowCounterHiding(PassBuilder &Builder) {
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(HideNarrowCounters());
      });
}

} // namespace offloadcc::image
