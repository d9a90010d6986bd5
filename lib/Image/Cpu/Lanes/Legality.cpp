#include "Legality.h"
#include "Normalise.h"
#include "PrivateArrays.h"
#include "Reductions.h"
#include "offloadcc/Image/Images.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

bool fitsLane(const Type *Each) {
  return Each->isFloatTy() || Each->isDoubleTy() || Each->isPointerTy() ||
         (Each->isIntegerTy() && Each->getIntegerBitWidth() <= 64);
}

/// A vector has no padding between its elements, as an array of i24 has.
bool fitsLaneInMemory(Type *Each, const DataLayout &Layout) {
  return fitsLane(Each) &&
         Layout.getTypeSizeInBits(Each) == Layout.getTypeAllocSizeInBits(Each);
}

SmallVector<const Value *> objectsOf(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  if (Pointer->getType()->isPointerTy())
    getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return Objects;
}

bool isPrivateStorage(const Value *Object) {
  const auto *Call = dyn_cast<CallBase>(Object);
  const auto *Given = dyn_cast<Argument>(Object);
  return isa<AllocaInst>(Object) || (Given && Given->hasByValAttr()) ||
         (Call &&
          Call->getCalledOperand()->getName() == "offloadcc_private_alloc");
}

/// A thread's own memory may be scratch that each iteration uses in turn.
Error checkThreadStorage(const Iteration &It) {
  SmallPtrSet<const Value *, 4> Scratch;
  for (auto [Index, Each] : enumerate(It.Inputs))
    if (any_of(objectsOf(Each), isPrivateStorage))
      Scratch.insert(It.input(Index));
  bool MayWrite = any_of(Scratch, [](const Value *Pointer) {
    return PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true);
  });
  for (const Instruction &Step : instructions(*It.Body))
    if (const auto *Store = dyn_cast<StoreInst>(&Step))
      MayWrite |= any_of(objectsOf(Store->getPointerOperand()),
                         [&](const Value *V) { return Scratch.contains(V); });
  return MayWrite ? createStringError("its iterations write one private array")
                  : Error::success();
}

/// What rules out \p Step whatever its operands are.
Error checkEffects(const Instruction &Step) {
  if (Step.isAtomic() || Step.isVolatile())
    return createStringError("it has an atomic or volatile access");
  if (const auto *Call = dyn_cast<CallBase>(&Step);
      Call && (Call->mayHaveSideEffects() || Call->isInlineAsm() ||
               Call->hasOperandBundles())) {
    const Function *Callee = Call->getCalledFunction();
    return createStringError(Callee && !Callee->isIntrinsic()
                                 ? "it calls '" +
                                       demangleSymbol(Callee->getName()) + "'"
                                 : "it has a call with side effects");
  }
  const auto *Array = dyn_cast<AllocaInst>(&Step);
  if (Array && !Array->isStaticAlloca())
    return createStringError("it has an array of variable length");
  if (Step.isTerminator() ? !isa<BranchInst, ReturnInst, UnreachableInst>(Step)
                          : Step.mayHaveSideEffects() && !isa<StoreInst>(Step))
    return createStringError("it may jump or throw");
  return Error::success();
}

Error checkLanes(const Instruction &Step, const LaneAnalysis &Known) {
  const Value *Pointer = getLoadStorePointerOperand(&Step);
  if (isa<StoreInst>(Step) && !Known.Interleaved.contains(Pointer))
    if (std::optional<LaneStride> Stride = Known.Strides.of(Pointer);
        Stride && Stride->Step == 0)
      return createStringError("its iterations write one variable");
  if (Step.isTerminator() ||
      (Known.Flow.isUniform(&Step) && !isa<StoreInst>(Step)))
    return Error::success();
  // A carried value is only ever loaded and stored as a whole vector.
  bool IsCarried =
      isa_and_nonnull<Argument>(Pointer) && Known.Interleaved.contains(Pointer);
  bool Fits =
      Pointer && !IsCarried
          ? fitsLaneInMemory(getLoadStoreType(&Step), Step.getDataLayout())
          : (IsCarried || fitsLane(Step.getType())) &&
                all_of(Step.operand_values(),
                       [](const Value *V) { return fitsLane(V->getType()); }) &&
                isa<BinaryOperator, UnaryOperator, CastInst, CmpInst,
                    SelectInst, GetElementPtrInst, PHINode, FreezeInst,
                    CallInst, AllocaInst, LoadInst, StoreInst>(Step);
  return Fits ? Error::success()
              : createStringError("it uses a type that has no vector form");
}

bool hasIrreducibleLoop(Function &F, const LoopInfo &Loops) {
  ReversePostOrderTraversal<const Function *> Order(&F);
  return containsIrreducibleCFG<const BasicBlock *>(Order, Loops);
}

} // namespace

LaneAnalysis::LaneAnalysis(Iteration Copied, FunctionAnalysisManager &Analyses)
    : It(std::move(Copied)), Interleaved(findInterleavedPointers(It)),
      Flow(It, Interleaved, Analyses), Strides(It, Flow, Interleaved) {}

Expected<std::unique_ptr<LaneAnalysis>>
analyseLanes(Loop &L, FunctionAnalysisManager &Analyses) {
  size_t Size = 0;
  for (const BasicBlock *Block : L.blocks()) {
    Size += Block->size();
    if (Block->hasAddressTaken() || Block->isEHPad() ||
        !isa<BranchInst, SwitchInst>(Block->getTerminator()))
      return createStringError("it may jump or throw");
  }
  if (Size > MaxLaneInstructions)
    return createStringError("its body is too long");
  Expected<Iteration> It = copyIteration(L, Analyses);
  if (!It)
    return It.takeError();
  Function &Body = *It->Body;
  normalise(Body, Analyses);
  if (hasIrreducibleLoop(Body, Analyses.getResult<LoopAnalysis>(Body)))
    return createStringError("it jumps into a loop");
  for (const Instruction &Step : instructions(Body))
    if (Error Obstacle = checkEffects(Step))
      return Obstacle;
  if (Error Obstacle = checkThreadStorage(*It))
    return Obstacle;

  auto Known = std::make_unique<LaneAnalysis>(std::move(*It), Analyses);
  for (unsigned Index = 0; Index < Known->It.Carried.size(); ++Index) {
    std::optional<RecurKind> Kind =
        takeAsReduction(*Known->It.carriedPointer(Index));
    if (!Kind)
      return createStringError("a value passes from one iteration to the next");
    Known->Reductions.push_back(*Kind);
  }
  for (const Instruction &Step : instructions(Body))
    if (Error Obstacle = checkLanes(Step, *Known))
      return Obstacle;
  return Known;
}

} // namespace offloadcc::image
