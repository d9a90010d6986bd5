// Loads and stores for several lanes at once. The optimiser makes plain
// accesses of those whose mask is full.
#include "WideValues.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace offloadcc::image {

static int64_t sizeOf(const Instruction &Access) {
  return Access.getDataLayout().getTypeAllocSize(getLoadStoreType(&Access));
}

static Align alignmentOf(const Instruction &Access) {
  return std::min(getLoadStoreAlignment(&Access), Align(sizeOf(Access)));
}

static Instruction *withAliasType(Instruction *Wide,
                                  const Instruction &Access) {
  Wide->copyMetadata(Access, LLVMContext::MD_tbaa);
  return Wide;
}

bool WideValues::hasInstructionFor(const Instruction &Access) const {
  auto *Wide = cast<VectorType>(wideType(getLoadStoreType(&Access)));
  Align Alignment = alignmentOf(Access);
  return isa<LoadInst>(Access)
             ? Target.isLegalMaskedGather(Wide, Alignment) &&
                   !Target.forceScalarizeMaskedGather(Wide, Alignment)
             : Target.isLegalMaskedScatter(Wide, Alignment) &&
                   !Target.forceScalarizeMaskedScatter(Wide, Alignment);
}

/// For all the lanes, which are \p Step bytes apart.
Value *WideValues::accessOneByOne(Instruction &Access, int64_t Step) {
  Value *First = firstLane(getLoadStorePointerOperand(&Access));
  Value *Lanes = isa<LoadInst>(Access)
                     ? PoisonValue::get(wideType(Access.getType()))
                     : allLanes(Access.getOperand(0));
  for (int64_t Lane = 0; Lane < Width; ++Lane) {
    Value *Place = Builder.CreatePtrAdd(First, Builder.getInt64(Lane * Step));
    if (isa<StoreInst>(Access))
      withAliasType(
          Builder.CreateAlignedStore(Builder.CreateExtractElement(Lanes, Lane),
                                     Place, alignmentOf(Access)),
          Access);
    else
      Lanes = Builder.CreateInsertElement(
          Lanes,
          withAliasType(Builder.CreateAlignedLoad(Access.getType(), Place,
                                                  alignmentOf(Access)),
                        Access),
          Lane);
  }
  return Lanes;
}

Value *WideValues::accessEach(Instruction &Access, Value *Pointers,
                              Value *Mask) {
  Align Alignment = alignmentOf(Access);
  Type *Wide = wideType(getLoadStoreType(&Access));
  // LLVM would give each lane a branch. Here the idle ones use a spare
  // variable.
  if (!hasInstructionFor(Access)) {
    Pointers = Builder.CreateSelect(
        Mask, Pointers,
        Builder.CreateVectorSplat(Width, addVariable(Builder.getInt64Ty())));
    Mask = Constant::getAllOnesValue(Mask->getType());
  }
  return withAliasType(
      isa<LoadInst>(Access)
          ? Builder.CreateMaskedGather(Wide, Pointers, Alignment, Mask)
          : Builder.CreateMaskedScatter(allLanes(Access.getOperand(0)),
                                        Pointers, Alignment, Mask),
      Access);
}

Value *WideValues::accessRow(Instruction &Access, Value *Mask,
                             bool IsReversed) {
  auto InOrder = [&](Value *Lanes) {
    return IsReversed ? Builder.CreateVectorReverse(Lanes) : Lanes;
  };
  Value *Start = firstLane(getLoadStorePointerOperand(&Access));
  if (IsReversed)
    Start = Builder.CreatePtrAdd(
        Start, Builder.getInt64(-sizeOf(Access) * (Width - 1)));
  Align Alignment = alignmentOf(Access);
  Mask = InOrder(Mask);
  if (isa<StoreInst>(Access))
    return withAliasType(
        Builder.CreateMaskedStore(InOrder(allLanes(Access.getOperand(0))),
                                  Start, Alignment, Mask),
        Access);
  return InOrder(
      withAliasType(Builder.CreateMaskedLoad(wideType(Access.getType()), Start,
                                             Alignment, Mask),
                    Access));
}

/// No other thread sees such an array, so a store may write back the elements
/// of the lanes that are not running.
Value *WideValues::accessInterleaved(Instruction &Access, Value *Mask) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  if (!Known.Flow.isUniform(Pointer))
    return accessEach(Access, addSteps(allLanes(Pointer), sizeOf(Access)),
                      Mask);
  Align Alignment(sizeOf(Access));
  Value *Old = Builder.CreateAlignedLoad(wideType(getLoadStoreType(&Access)),
                                         firstLane(Pointer), Alignment);
  if (isa<LoadInst>(Access))
    return Old;
  return Builder.CreateAlignedStore(
      Builder.CreateSelect(Mask, allLanes(Access.getOperand(0)), Old),
      firstLane(Pointer), Alignment);
}

Value *WideValues::widenAccess(Instruction &Access, Value *Mask) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  if (Known.Interleaved.contains(Pointer))
    return accessInterleaved(Access, Mask);
  std::optional<LaneStride> Stride = Known.Strides.of(Pointer);
  if (!Stride || std::abs(Stride->Step) != sizeOf(Access))
    return isScalar(Pointer) &&
                   PatternMatch::match(Mask, PatternMatch::m_AllOnes()) &&
                   !hasInstructionFor(Access)
               ? accessOneByOne(Access, Stride->Step)
               : accessEach(Access, allLanes(Pointer), Mask);
  if (!Stride->IsConditional)
    return accessRow(Access, Mask, Stride->Step < 0);

  LLVMContext &Context = Builder.getContext();
  Function *F = Builder.GetInsertBlock()->getParent();
  BasicBlock *Together = BasicBlock::Create(Context, "", F),
             *Apart = BasicBlock::Create(Context, "", F),
             *After = BasicBlock::Create(Context, "", F);
  Builder.CreateCondBr(Builder.CreateFreeze(Tests.at(Pointer)), Together, Apart,
                       MDBuilder(Context).createLikelyBranchWeights());
  Builder.SetInsertPoint(Together);
  Value *Row = accessRow(Access, Mask, Stride->Step < 0);
  Builder.CreateBr(After);
  Builder.SetInsertPoint(Apart);
  Value *Each = accessEach(Access, allLanes(Pointer), Mask);
  Builder.CreateBr(After);
  Builder.SetInsertPoint(After);
  if (isa<StoreInst>(Access))
    return nullptr;
  PHINode *Loaded = Builder.CreatePHI(Row->getType(), 2);
  Loaded->addIncoming(Row, Together);
  Loaded->addIncoming(Each, Apart);
  return Loaded;
}

} // namespace offloadcc::image
