#include "WideValues.h"
#include "PrivateArrays.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offloadcc::image {

bool WideValues::isScalar(const Value *Original) const {
  std::optional<LaneStride> Stride = Known.Strides.of(Original);
  return Stride && !Stride->IsConditional;
}

void WideValues::define(const Value *Original, Value *Wide) {
  (isScalar(Original) ? Scalars : Vectors)[Original] = Wide;
}

Value *WideValues::firstLane(Value *Original) const {
  return isa<Instruction, Argument>(Original) ? Scalars.at(Original) : Original;
}

Value *WideValues::allLanes(Value *Original) {
  if (!isScalar(Original))
    return Vectors.at(Original);
  return addSteps(Builder.CreateVectorSplat(Width, firstLane(Original)),
                  Known.Strides.of(Original)->Step);
}

Value *WideValues::addSteps(Value *Lanes, int64_t Step) {
  if (Step == 0)
    return Lanes;
  bool IsPointer = Lanes->getType()->isPtrOrPtrVectorTy();
  unsigned Bits = IsPointer ? 64 : Lanes->getType()->getScalarSizeInBits();
  SmallVector<Constant *> Offsets;
  for (uint64_t Lane = 0; Lane < Width; ++Lane)
    Offsets.push_back(Builder.getInt(APInt(64, Lane * Step).trunc(Bits)));
  return IsPointer ? Builder.CreatePtrAdd(Lanes, ConstantVector::get(Offsets))
                   : Builder.CreateAdd(Lanes, ConstantVector::get(Offsets));
}

AllocaInst *WideValues::addVariable(Type *Held) {
  BasicBlock &Entry = Builder.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Held);
}

/// The other lanes count from the first even where that one is not running. It
/// must then do without what is promised only of a lane that runs.
Value *WideValues::copyScalar(Instruction &Step) {
  bool HasStep = !Known.Flow.isUniform(&Step);
  if (HasStep && match(&Step, m_SExtLike(m_Value())))
    return Builder.CreateSExt(firstLane(Step.getOperand(0)), Step.getType());
  bool MayNotRun = HasStep && !Known.Flow.hasAllLanes(Step.getParent());
  if (MayNotRun && Step.getOpcode() == Instruction::Or)
    return Builder.CreateAdd(firstLane(Step.getOperand(0)),
                             firstLane(Step.getOperand(1)));
  Instruction *Copy = Step.clone();
  for (Use &Operand : Copy->operands())
    Operand.set(firstLane(Operand));
  if (MayNotRun)
    Copy->dropPoisonGeneratingFlags();
  return Builder.Insert(Copy);
}

Value *WideValues::copyVector(Instruction &Step, Value *Mask) {
  Instruction *Copy = Step.clone();
  Copy->setMetadata(LLVMContext::MD_prof, nullptr);
  Copy->mutateType(wideType(Step.getType()));
  for (Use &Operand : Copy->operands()) {
    bool MayStayScalar = isa<GetElementPtrInst, SelectInst>(Step) &&
                         Operand.getOperandNo() == 0 &&
                         Known.Flow.isUniform(Operand);
    Operand.set(MayStayScalar ? firstLane(Operand) : allLanes(Operand));
  }
  if (Step.isIntDivRem() && !isSafeToSpeculativelyExecute(&Step))
    Copy->setOperand(
        1, Builder.CreateSelect(Mask, Copy->getOperand(1),
                                ConstantInt::get(Copy->getType(), 1)));
  return Builder.Insert(Copy);
}

/// Whether the conditional stride of \p Step holds.
Value *WideValues::testStride(Instruction &Step, const LaneStride &Stride) {
  Value *Holds = Builder.getTrue();
  for (Value *Operand : Step.operand_values())
    if (Value *Earlier = Tests.lookup(Operand))
      Holds = Builder.CreateAnd(Earlier, Holds);
  if (!Stride.NeedsTest)
    return Holds;

  // The operand's values must lie in one stretch that the step maps in order.
  Value *Operand = Step.getOperand(0), *First = firstLane(Operand);
  unsigned Bits = Operand->getType()->getIntegerBitWidth();
  bool IsSigned = match(&Step, m_SExtLike(m_Value())) ||
                  Step.getOpcode() == Instruction::AShr;
  APInt Least =
      IsSigned ? APInt::getSignedMinValue(Bits) : APInt::getZero(Bits);
  APInt Range = APInt::getAllOnes(Bits);
  if (Step.getOpcode() == Instruction::And) {
    First = firstLane(&Step);
    Range = cast<ConstantInt>(Step.getOperand(1))->getValue();
  }
  int64_t Each = Known.Strides.of(Operand)->Step;
  uint64_t Span = std::abs(Each) * (Width - 1);
  if (Range.ult(Span))
    return Builder.getFalse();
  Value *Place = Builder.CreateSub(First, Builder.getInt(Least));
  return Builder.CreateAnd(
      Each > 0 ? Builder.CreateICmpULE(Place, Builder.getInt(Range - Span))
               : Builder.CreateICmpUGE(Place, Builder.getIntN(Bits, Span)),
      Holds);
}

Value *WideValues::widenArray(AllocaInst &Array) {
  constexpr Align CacheLine = Align::Constant<64>();
  AllocaInst *Copies =
      addVariable(ArrayType::get(Builder.getInt8Ty(), laneSize(Array) * Width));
  Copies->setAlignment(std::max(Array.getAlign(), CacheLine));
  return Copies;
}

/// The result is the first lane's place for the element that each lane means.
Value *WideValues::widenInterleaved(GetElementPtrInst &Address) {
  auto Operand = [&](unsigned Index) {
    Value *Original = Address.getOperand(Index);
    return Known.Flow.isUniform(&Address) ? firstLane(Original)
                                          : allLanes(Original);
  };
  Value *Base = Operand(0), *Bytes = Operand(1);
  return Builder.CreatePtrAdd(
      Base,
      Builder.CreateMul(Bytes, ConstantInt::get(Bytes->getType(), Width)));
}

void WideValues::widen(Instruction &Step, Value *Mask) {
  Builder.SetCurrentDebugLocation(Step.getDebugLoc());
  if (auto *Array = dyn_cast<AllocaInst>(&Step))
    return define(&Step, widenArray(*Array));
  if (auto *Address = dyn_cast<GetElementPtrInst>(&Step);
      Address && Known.Interleaved.contains(Address))
    return define(&Step, widenInterleaved(*Address));
  if (isa<StoreInst>(Step) ||
      (isa<LoadInst>(Step) && !Known.Flow.isUniform(&Step))) {
    Vectors[&Step] = widenAccess(Step, Mask);
    return;
  }

  std::optional<LaneStride> Stride = Known.Strides.of(&Step);
  if (Stride)
    Scalars[&Step] = copyScalar(Step);
  if (Stride && Stride->IsConditional)
    Tests[&Step] = testStride(Step, *Stride);
  if (isScalar(&Step))
    return;
  auto *Call = dyn_cast<CallInst>(&Step);
  Vectors[&Step] = Call ? widenCall(*Call, Mask) : copyVector(Step, Mask);
}

bool WideValues::needsNoLane(const Instruction &Step) const {
  if (const Value *Pointer = getLoadStorePointerOperand(&Step);
      Pointer && !Known.Flow.isUniform(Pointer))
    return true;
  return !Step.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&Step);
}

} // namespace offloadcc::image
