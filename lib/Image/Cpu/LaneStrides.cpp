#include "LaneStrides.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offloadcc::image {

/// LLVM forgets that `a + b + c` cannot overflow when it reorders the sum. If
/// an `int` subscript wrapped, it would be two thousand million before its
/// array.
static bool widensSubscript(const Instruction &Extension) {
  return Extension.getOperand(0)->getType()->isIntegerTy(32) &&
         all_of(Extension.users(), IsaPred<GetElementPtrInst>);
}

LaneStrides::LaneStrides(ArrayRef<BasicBlock *> Blocks,
                         const Inductions &Counters)
    : Blocks(Blocks) {
  for (auto [Counter, Step] : Counters)
    Known[Counter] = {Step, any_of(Counter->operands(), [&](const Value *Next) {
                        return match(Next,
                                     m_NSWAdd(m_Specific(Counter), m_Value()));
                      })};
  // An inner loop's values start from the best case, and can only get worse.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *Block : Blocks)
      for (Instruction &Step : *Block) {
        if (Counters.contains(dyn_cast<PHINode>(&Step)))
          continue;
        LaneStride New = compute(Step);
        auto [Old, IsNew] = Known.try_emplace(&Step, New);
        if (New.Stride != Old->second.Stride)
          New.Stride.reset();
        New.IsExact &= Old->second.IsExact;
        Changed |= IsNew || std::exchange(Old->second, New) != New;
      }
}

Value *LaneStrides::guardOf(const BasicBlock *Block) const {
  const BasicBlock *Before = Block->getSinglePredecessor();
  const auto *Fork =
      Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
  return Fork && Fork->isConditional() && !isUniform(Fork->getCondition())
             ? Fork->getCondition()
             : nullptr;
}

LaneStrides::LaneStride LaneStrides::merge(const PHINode &Join) const {
  std::optional<LaneStride> Result;
  for (auto [From, Incoming] : zip(Join.blocks(), Join.incoming_values())) {
    if (guardOf(From))
      return {std::nullopt};
    if (const auto *Step = dyn_cast<Instruction>(Incoming.get());
        Step && !Known.contains(Step) &&
        is_contained(Blocks, Step->getParent()))
      continue;
    LaneStride Each = Known.lookup(Incoming.get());
    if (Result && Result->Stride != Each.Stride)
      return {std::nullopt};
    Result = {Each.Stride, Each.IsExact && Result.value_or(Each).IsExact};
  }
  return Result.value_or(LaneStride{std::nullopt});
}

LaneStrides::LaneStride LaneStrides::address(const Instruction &Step) const {
  SmallMapVector<Value *, APInt, 4> Subscripts;
  APInt Constant(64, 0);
  std::optional<int64_t> Total = of(Step.getOperand(0));
  if (!cast<GEPOperator>(Step).collectOffset(Step.getDataLayout(), 64,
                                             Subscripts, Constant))
    return {std::nullopt};
  for (const auto &[Index, Scale] : Subscripts) {
    LaneStride Each = Known.lookup(Index);
    if (!Total || !Each.Stride ||
        !(Each.IsExact || Index->getType()->isIntegerTy(64)))
      return {std::nullopt};
    Total = checkedMulAdd(*Each.Stride, Scale.getSExtValue(), *Total);
  }
  return {Total};
}

LaneStrides::LaneStride LaneStrides::compute(const Instruction &Step) const {
  if (const auto *Join = dyn_cast<PHINode>(&Step))
    return merge(*Join);
  if (all_of(Step.operands(), [&](const Value *V) { return isUniform(V); }))
    return {};
  if (!all_of(Step.operands(), [&](const Value *V) { return of(V); }) ||
      Step.getType()->isVectorTy())
    return {std::nullopt};
  if (isa<GetElementPtrInst>(Step))
    return address(Step);

  LaneStride Left = Known.lookup(Step.getOperand(0));
  if (match(&Step, m_SExtLike(m_Value())))
    return {Left.IsExact || (Left.Stride == 1 && widensSubscript(Step))
                ? Left.Stride
                : std::nullopt};
  if (const auto *Narrowing = dyn_cast<TruncInst>(&Step))
    return {Left.Stride,
            Narrowing->hasNoSignedWrap() &&
                (Left.IsExact || Narrowing->getSrcTy()->isIntegerTy(64))};
  if (!isa<BinaryOperator>(Step) || Step.getType()->getScalarSizeInBits() > 64)
    return {std::nullopt};

  LaneStride Right = Known.lookup(Step.getOperand(1));
  const auto *Wrapping = dyn_cast<OverflowingBinaryOperator>(&Step);
  bool IsExact = Left.IsExact && Right.IsExact &&
                 (!Wrapping || Wrapping->hasNoSignedWrap());
  const APInt *Factor = nullptr;
  if (match(&Step, m_AddLike(m_Value(), m_Value())))
    return {checkedAdd(*Left.Stride, *Right.Stride), IsExact};
  if (match(&Step, m_Sub(m_Value(), m_Value())))
    return {checkedSub(*Left.Stride, *Right.Stride), IsExact};
  if (match(&Step, m_Mul(m_Value(), m_APInt(Factor))))
    return {checkedMul(*Left.Stride, Factor->getSExtValue()), IsExact};
  if (match(&Step, m_Shl(m_Value(), m_APInt(Factor))) && Factor->ult(31))
    return {checkedMul(*Left.Stride, int64_t{1} << Factor->getZExtValue()),
            IsExact};
  return {std::nullopt};
}

} // namespace offloadcc::image
