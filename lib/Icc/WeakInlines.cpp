#include "offloadcc/Icc/WeakInlines.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace offloadcc::driver {
namespace {

struct WeakInlinesPass : PassInfoMixin<WeakInlinesPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    weakenInlines(M);
    return PreservedAnalyses::none();
  }
};

} // namespace

void weakenInlines(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration() && F.hasExternalLinkage() &&
        F.hasFnAttribute(Attribute::InlineHint))
      F.setLinkage(GlobalValue::WeakODRLinkage);
}

void registerWeakInlines(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(WeakInlinesPass());
      });
}

} // namespace offloadcc::driver
