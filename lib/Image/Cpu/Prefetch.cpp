#include "Prefetch.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

constexpr int LineSize = 64, BytesAhead = 1024;

/// The runtime may change the distance to suit the processor.
Value *loadDistance(Function &F) {
  IRBuilder<> Builder(F.getContext());
  Builder.SetInsertPointPastAllocas(&F);
  GlobalVariable *Distance = F.getParent()->getOrInsertGlobal(
      "offloadcc_image_prefetch", Builder.getInt64Ty());
  Distance->setInitializer(Builder.getInt64(BytesAhead));
  return Builder.CreateLoad(Builder.getInt64Ty(), Distance);
}

void prefetchStreams(Loop &L, ScalarEvolution &Evolution) {
  using namespace SCEVPatternMatch;
  SmallVector<const SCEV *> Fetched;
  Value *Distance = nullptr;
  for (Instruction &Step : *L.getHeader()) {
    Value *Pointer = getLoadStorePointerOperand(&Step);
    if (!Pointer || !getLoadStoreType(&Step)->isVectorTy())
      continue;
    const SCEV *Place = Evolution.getSCEV(Pointer);
    auto SharesLine = [&](const SCEV *Other) {
      std::optional<APInt> Gap =
          Evolution.computeConstantDifference(Place, Other);
      return Gap && Gap->abs().ult(LineSize);
    };
    const APInt *Stride = nullptr;
    if (!match(Place, m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(Stride),
                                          m_SpecificLoop(&L))) ||
        Stride->slt(LineSize) || any_of(Fetched, SharesLine))
      continue;
    Fetched.push_back(Place);
    if (!Distance)
      Distance = loadDistance(*Step.getFunction());
    IRBuilder<> Builder(&Step);
    enum { ForReading = 0, IntoEveryLevel = 3, Data = 1 };
    Builder.CreateIntrinsic(
        Builder.getVoidTy(), Intrinsic::prefetch,
        {Builder.CreatePtrAdd(Pointer, Distance), Builder.getInt32(ForReading),
         Builder.getInt32(IntoEveryLevel), Builder.getInt32(Data)});
  }
}

struct PrefetchStreams : PassInfoMixin<PrefetchStreams> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    // A routine may be called for each row.
    if (!F.hasAddressTaken() && F.hasLocalLinkage())
      return PreservedAnalyses::all();
    for (Loop *L : Analyses.getResult<LoopAnalysis>(F))
      if (L->isInnermost())
        prefetchStreams(*L, Analyses.getResult<ScalarEvolutionAnalysis>(F));
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

} // namespace

void registerStreamPrefetcher(PassBuilder &Builder) {
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(createModuleToFunctionPassAdaptor(PrefetchStreams()));
      });
}

} // namespace offloadcc::image
