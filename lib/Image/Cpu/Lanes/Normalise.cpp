#include "Normalise.h"
#include "PrivateArrays.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

template <class Kind> SmallVector<Kind *> allOf(Function &F) {
  SmallVector<Kind *> Found;
  for (Instruction &Step : instructions(F))
    if (auto *Each = dyn_cast<Kind>(&Step))
      Found.push_back(Each);
  return Found;
}

template <class... Pass>
void run(Function &F, FunctionAnalysisManager &Analyses, Pass... Each) {
  Analyses.invalidate(F, PreservedAnalyses::none());
  FunctionPassManager Passes;
  (Passes.addPass(std::move(Each)), ...);
  Passes.run(F, Analyses);
}

/// Returns whether there were any.
bool inlineRoutines(Function &Body, const TargetTransformInfo &Target) {
  SmallVector<CallBase *> Calls = allOf<CallBase>(Body);
  unsigned Size = Body.getInstructionCount();
  bool Changed = false;
  while (!Calls.empty()) {
    CallBase *Call = Calls.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
        Call->isNoInline() || Callee->hasFnAttribute(Attribute::StrictFP) ||
        !Target.areInlineCompatible(&Body, Callee) ||
        !isInlineViable(*Callee).isSuccess() ||
        (Size += Callee->getInstructionCount()) > MaxLaneInstructions)
      continue;
    InlineFunctionInfo Info;
    Changed |= InlineFunction(*Call, Info).isSuccess();
    append_range(Calls, Info.InlinedCallSites);
  }
  return Changed;
}

/// The largest number that \p Call can be said to move, and where it touches a
/// private array, the one that the array holds.
unsigned elementSize(MemIntrinsic &Call) {
  unsigned Size = 1U << std::min(3U, computeKnownBits(Call.getLength(),
                                                      Call.getDataLayout())
                                         .countMinTrailingZeros());
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  for (Value *End : {Call.getDest(), Copy ? Copy->getSource() : nullptr})
    if (auto *Array =
            End ? dyn_cast<AllocaInst>(getUnderlyingObject(End, 0)) : nullptr)
      if (std::optional<unsigned> Own = sizeOfAccesses(*Array))
        Size = std::min(Size, *Own);
  return Size;
}

/// Whether \p Call may go up through memory. A `memmove` is mostly a loop of
/// the user's, which shifted an array down.
bool mayAscend(const MemIntrinsic &Call) {
  const auto *Move = dyn_cast<MemMoveInst>(&Call);
  if (!Move)
    return isa<MemCpyInst, MemSetInst>(Call);
  return Move->getSource()->getPointerOffsetFrom(Move->getDest(),
                                                 Call.getDataLayout()) >= 0;
}

void expandToLoop(MemIntrinsic &Call) {
  unsigned Size = elementSize(Call);
  IRBuilder<> Builder(&Call);
  IntegerType *Element = Builder.getIntNTy(8 * Size);
  Value *Count = Builder.CreateExactUDiv(
      Builder.CreateZExt(Call.getLength(), Builder.getInt64Ty()),
      Builder.getInt64(Size));
  Instruction *Guarded = SplitBlockAndInsertIfThen(
      Builder.CreateIsNotNull(Count), &Call, /*Unreachable=*/false);
  auto [Inside, Index] =
      SplitBlockAndInsertSimpleForLoop(Count, Guarded->getIterator());
  Builder.SetInsertPoint(Inside);
  Value *Moved = nullptr;
  if (auto *Copy = dyn_cast<MemTransferInst>(&Call))
    Moved = Builder.CreateAlignedLoad(
        Element, Builder.CreateGEP(Element, Copy->getSource(), Index),
        commonAlignment(Copy->getSourceAlign().valueOrOne(), Size));
  else
    Moved = Builder.CreateMul(
        Builder.CreateZExt(cast<MemSetInst>(Call).getValue(), Element),
        Builder.getInt(APInt::getSplat(8 * Size, APInt(8, 1))));
  Builder.CreateAlignedStore(
      Moved, Builder.CreateGEP(Element, Call.getDest(), Index),
      commonAlignment(Call.getDestAlign().valueOrOne(), Size));
  Call.eraseFromParent();
}

void expandToBytes(GetElementPtrInst &Address) {
  IRBuilder<> Builder(&Address);
  Value *Bytes = emitGEPOffset(&Builder, Address.getDataLayout(), &Address);
  Address.replaceAllUsesWith(Builder.CreatePtrAdd(
      Address.getPointerOperand(), Bytes, "", Address.getNoWrapFlags()));
  Address.eraseFromParent();
}

/// Promises to the optimiser, which hold for one iteration at a time.
void dropHints(Function &Body) {
  for (Instruction &Step : make_early_inc_range(instructions(Body))) {
    Step.dropDbgRecords();
    if (isa<AssumeInst, NoAliasScopeDeclInst, LifetimeIntrinsic>(Step))
      Step.eraseFromParent();
    else if (!Step.isTerminator())
      Step.dropUnknownNonDebugMetadata(LLVMContext::MD_tbaa);
  }
}

/// The cost model reads these as the weights of the loops' branches.
void recordTripCounts(Function &Body, FunctionAnalysisManager &Analyses) {
  // LLVM's guess at a loop that it knows nothing about.
  constexpr unsigned UsualTrips = 32;
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(Body);
  for (Loop *L : Analyses.getResult<LoopAnalysis>(Body).getLoopsInPreorder())
    if (unsigned Most = Evolution.getSmallConstantMaxTripCount(L);
        Most && (Most < UsualTrips || Evolution.getSmallConstantTripCount(L)))
      setLoopEstimatedTripCount(L, Most, /*EstimatedLoopInvocationWeight=*/1);
}

} // namespace

void normalise(Function &Body, FunctionAnalysisManager &Analyses) {
  if (inlineRoutines(Body, Analyses.getResult<TargetIRAnalysis>(Body)))
    run(Body, Analyses, SROAPass(SROAOptions::ModifyCFG), EarlyCSEPass(),
        InstCombinePass(), SimplifyCFGPass());
  dropHints(Body);
  for (MemIntrinsic *Call : allOf<MemIntrinsic>(Body))
    if (mayAscend(*Call) && !Call->isVolatile())
      expandToLoop(*Call);
  for (GetElementPtrInst *Address : allOf<GetElementPtrInst>(Body))
    if (!Address->getType()->isVectorTy())
      expandToBytes(*Address);
  run(Body, Analyses, EarlyCSEPass(), ADCEPass(), LowerSwitchPass());
  EliminateUnreachableBlocks(Body);
  run(Body, Analyses, LoopSimplifyPass(), LCSSAPass());
  recordTripCounts(Body, Analyses);
  Analyses.invalidate(Body, PreservedAnalyses::none());
}

} // namespace offloadcc::image
