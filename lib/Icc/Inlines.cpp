#include "offloadcc/Icc/Inlines.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace offloadcc::driver {
namespace {

struct InlineAdapter : PassInfoMixin<InlineAdapter> {
  explicit InlineAdapter(bool IsGnu89) : IsGnu89(IsGnu89) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    adaptInlines(M, IsGnu89);
    return PreservedAnalyses::none();
  }
  bool IsGnu89;
};

} // namespace

static void weakenInlines(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration() && F.hasExternalLinkage() &&
        F.hasFnAttribute(Attribute::InlineHint))
      F.setLinkage(GlobalValue::WeakODRLinkage);
}

static void keepC99Inlines(Module &M) {
  SmallVector<Function *> Inlines;
  for (Function &F : M)
    if (F.hasAvailableExternallyLinkage() &&
        !F.hasFnAttribute(Attribute::AlwaysInline))
      Inlines.push_back(&F);
  for (Function *F : Inlines) {
    ValueToValueMapTy Values;
    Function *Own = CloneFunction(F, Values);
    Own->setLinkage(GlobalValue::InternalLinkage);
    // The function's address is still that of its external definition.
    F->replaceUsesWithIf(Own, [](Use &Each) {
      const auto *Call = dyn_cast<CallBase>(Each.getUser());
      return Call && Call->isCallee(&Each);
    });
  }
}

void adaptInlines(Module &M, bool IsGnu89) {
  (IsGnu89 ? weakenInlines : keepC99Inlines)(M);
}

void registerInlineAdapter(PassBuilder &Builder, bool IsGnu89) {
  Builder.registerPipelineStartEPCallback(
      [IsGnu89](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(InlineAdapter(IsGnu89));
      });
}

} // namespace offloadcc::driver
