#include "Vectoriser.h"
#include "Stages.h"
#include "Unit/SymbolLists.h"
#include "offloadcc/Image/LoopMark.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include <fmt/format.h>

using namespace llvm;

namespace offloadcc::image {
namespace {

bool hasLocalArray(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, IsaPred<LifetimeIntrinsic>);
  });
}

/// The line of a loop that is ours to take, or 0 if it is not known.
std::optional<unsigned> markOf(const Loop &L) {
  if (std::optional<int> Interval =
          getOptionalIntLoopAttribute(&L, LoopMarkName))
    return lineOfLoopMark(*Interval);
  if (!L.isAnnotatedParallel() ||
      hasVectorizeTransformation(&L) != TM_ForcedByUser ||
      (L.isInnermost() && !hasLocalArray(L)))
    return std::nullopt;
  return L.getStartLoc() ? L.getStartLoc().getLine() : 0;
}

bool mayChange(const Function &F) {
  return !F.isDeclaration() && !F.hasOptNone() && !F.hasMinSize() &&
         !F.hasFnAttribute(Attribute::StrictFP);
}

/// Returns the number of lanes. The analyses of the function are then stale.
Expected<unsigned> vectorise(Loop &L, FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch() ||
      !L.getExitBlock())
    return createStringError("it may end early");
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  SCEVExpander Expander(Evolution, "trips", /*PreserveLCSSA=*/false);
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  if (isa<SCEVCouldNotCompute>(Repeats) ||
      Repeats->getType()->getScalarSizeInBits() > 64 ||
      !Expander.isSafeToExpandAt(Repeats, Before))
    return createStringError("its trips are not known on entry");

  Expected<std::unique_ptr<LaneAnalysis>> Known = analyseLanes(L, Analyses);
  if (!Known)
    return Known.takeError();
  Expected<std::vector<Stage>> Stages = chooseStages(**Known, Analyses);
  if (!Stages)
    return Stages.takeError();
  formLCSSARecursively(L, Dominators, &Loops, &Evolution);
  Type *Count = Type::getInt64Ty(F.getContext());
  insertStages(
      L,
      Expander.expandCodeFor(Evolution.getNoopOrZeroExtend(Repeats, Count),
                             Count, Before),
      **Known, *Stages);
  return Stages->front().Width;
}

void tidy(Function &F, FunctionAnalysisManager &Analyses) {
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(InstCombinePass());
  Passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                 /*UseMemorySSA=*/true));
  Passes.run(F, Analyses);
}

void vectoriseLoops(Function &F, FunctionAnalysisManager &Analyses,
                    std::vector<LoopRemark> *Remarks) {
  auto Loops = [&]() -> LoopInfo & {
    return Analyses.getResult<LoopAnalysis>(F);
  };
  if (none_of(Loops().getLoopsInPreorder(), [](Loop *L) { return markOf(*L); }))
    return;
  Analyses.invalidate(F, LoopSimplifyPass().run(F, Analyses));
  SmallVector<std::pair<BasicBlock *, unsigned>> Marked;
  for (Loop *L : Loops().getLoopsInPreorder())
    if (std::optional<unsigned> Line = markOf(*L))
      Marked.emplace_back(L->getHeader(), *Line);

  // An inner loop has the first claim on the lanes.
  SmallPtrSet<const BasicBlock *, 8> AroundLanes;
  bool Changed = false;
  for (auto [Header, Line] : reverse(Marked)) {
    Loop &L = *Loops().getLoopFor(Header);
    SmallVector<const BasicBlock *> Around;
    for (const Loop *Outer = &L; (Outer = Outer->getParentLoop());)
      Around.push_back(Outer->getHeader());
    Expected<unsigned> Lanes =
        AroundLanes.contains(Header)
            ? createStringError("the loops inside it gain more from vectors")
            : vectorise(L, Analyses);
    if (Lanes) {
      Changed = true;
      AroundLanes.insert_range(Around);
      Analyses.invalidate(F, PreservedAnalyses::none());
      Analyses.invalidate(F, LoopSimplifyPass().run(F, Analyses));
    }
    std::string Outcome =
        Lanes
            ? fmt::format("Loop runs {} iterations at a time, as vector lanes",
                          *Lanes)
            : "Loop runs one iteration at a time: " +
                  toString(Lanes.takeError());
    if (Remarks)
      Remarks->push_back({describeCode(F), Line, std::move(Outcome)});
  }
  if (Changed)
    tidy(F, Analyses);
}

} // namespace

PreservedAnalyses LaneVectoriser::run(Module &M,
                                      ModuleAnalysisManager &Analyses) {
  FunctionAnalysisManager &OfFunctions =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *F : to_vector(make_pointer_range(M)))
    if (mayChange(*F))
      vectoriseLoops(*F, OfFunctions, Remarks);
  return PreservedAnalyses::none();
}

} // namespace offloadcc::image
