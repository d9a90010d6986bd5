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

/// With a longer step than this, an inner loop goes down a column.
constexpr int LongestStride = 512;

/// A processor's own prefetcher keeps track of about this many arrays.
constexpr size_t MostStreamsFollowed = 24;
constexpr int64_t BytesAheadOfMany = 256;

/// The runtime may change the distance to suit the processor.
Value *loadDistance(Function &F) {
  IRBuilder<> Builder(F.getContext());
  Builder.SetInsertPointPastAllocas(&F);
  GlobalVariable *Distance = F.getParent()->getOrInsertGlobal(
      "offloadcc_image_prefetch", Builder.getInt64Ty());
  // Any number of partitions may define it.
  Distance->setLinkage(GlobalValue::WeakAnyLinkage);
  Distance->setInitializer(Builder.getInt64(BytesAhead));
  return Builder.CreateLoad(Builder.getInt64Ty(), Distance);
}

/// One vector access of \p L for each line that it moves through in steps of at
/// least \p LeastStride bytes.
SmallVector<Instruction *> findStreams(Loop &L, ScalarEvolution &Evolution,
                                       int64_t LeastStride) {
  using namespace SCEVPatternMatch;
  SmallVector<const SCEV *> Places;
  SmallVector<Instruction *> Streams;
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
        Stride->slt(LeastStride) ||
        (!L.isOutermost() && Stride->sgt(LongestStride)) ||
        any_of(Places, SharesLine))
      continue;
    Places.push_back(Place);
    Streams.push_back(&Step);
  }
  return Streams;
}

/// Whether each loop around \p L moves \p Access on, so that none comes back to
/// the same data while the cache still has it.
bool passesOnce(Instruction &Access, const Loop &L, const LoopInfo &Loops,
                ScalarEvolution &Evolution) {
  const SCEV *Place = Evolution.getSCEV(getLoadStorePointerOperand(&Access));
  for (const Loop *Outer = &L; (Outer = Outer->getParentLoop());)
    if (!SCEVExprContains(Place, [&](const SCEV *Part) {
          if (const auto *Series = dyn_cast<SCEVAddRecExpr>(Part))
            return Series->getLoop() == Outer;
          const auto *Opaque = dyn_cast<SCEVUnknown>(Part);
          const auto *Made =
              Opaque ? dyn_cast<Instruction>(Opaque->getValue()) : nullptr;
          return Made && Loops.getLoopFor(Made->getParent()) == Outer;
        }))
      return false;
  return true;
}

struct PrefetchStreams : PassInfoMixin<PrefetchStreams> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    // A routine may be called for each row.
    bool IsKernel = F.hasAddressTaken() || !F.hasLocalLinkage();
    for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
      if (!L->isInnermost())
        continue;
      auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
      SmallVector<Instruction *> Streams =
          findStreams(*L, Evolution, LineSize / 2);
      if (Streams.size() > MostStreamsFollowed) {
        for (Instruction *Each : Streams)
          prefetch(*Each, getLoadStorePointerOperand(Each),
                   ConstantInt::get(Type::getInt64Ty(F.getContext()),
                                    BytesAheadOfMany),
                   Cache::Second);
      } else if (IsKernel) {
        Streams = findStreams(*L, Evolution, LineSize);
        erase_if(Streams, [&](Instruction *Each) {
          return !passesOnce(*Each, *L, Analyses.getResult<LoopAnalysis>(F),
                             Evolution);
        });
        Value *Distance = Streams.empty() ? nullptr : loadDistance(F);
        for (Instruction *Each : Streams)
          prefetch(*Each, getLoadStorePointerOperand(Each), Distance,
                   Cache::First);
      }
    }
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

} // namespace

void prefetch(Instruction &Before, Value *Pointer, Value *Offset, Cache Into) {
  IRBuilder<> Builder(&Before);
  enum { ForReading = 0, IsData = 1 };
  Builder.CreateIntrinsic(Builder.getVoidTy(), Intrinsic::prefetch,
                          {Builder.CreatePtrAdd(Pointer, Offset),
                           Builder.getInt32(ForReading),
                           Builder.getInt32(Into == Cache::First ? 3 : 2),
                           Builder.getInt32(IsData)});
}

void registerStreamPrefetcher(PassBuilder &Builder) {
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(createModuleToFunctionPassAdaptor(PrefetchStreams()));
      });
}

} // namespace offloadcc::image
