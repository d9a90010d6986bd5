#include "LaneStrides.h"
#include "Divergence.h"
#include "Iteration.h"
#include "PrivateArrays.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offloadcc::image {
namespace {

/// Leaves room to multiply a step by the number of lanes.
constexpr unsigned MaxStepBits = 48;

/// The step of \p Made, from those of its operands.
std::optional<__int128> stepOf(const Instruction &Made, __int128 Left,
                               __int128 Right) {
  const APInt *Constant = nullptr;
  if (match(&Made, m_AddLike(m_Value(), m_Value())) ||
      isa<GetElementPtrInst>(Made))
    return Left + Right;
  if (match(&Made, m_Sub(m_Value(), m_Value())))
    return Left - Right;
  if (match(&Made, m_Not(m_Value())))
    return -Left;
  if (match(&Made, m_Mul(m_Value(), m_APInt(Constant))))
    return Left * Constant->getSExtValue();
  if (match(&Made, m_Shl(m_Value(), m_APInt(Constant))) && Constant->ult(63))
    return Left * (int64_t{1} << Constant->getZExtValue());
  if (match(&Made, m_AShr(m_Value(), m_APInt(Constant))) && Constant->ult(63) &&
      Left % (int64_t{1} << Constant->getZExtValue()) == 0)
    return Left >> Constant->getZExtValue();
  if (isa<SExtInst, ZExtInst, TruncInst>(Made) ||
      match(&Made, m_And(m_Value(), m_LowBitMask())))
    return Left;
  return std::nullopt;
}

} // namespace

LaneStrides::LaneStrides(const Iteration &It, const Divergence &Flow,
                         const DenseSet<const Value *> &Interleaved)
    : Flow(Flow) {
  for (auto [Index, Each] : enumerate(It.Counters))
    Known[It.Body->getArg(Index)] = {Each.Step, Each.HasNoSignedWrap};
  // An inner loop's values start from the best case, and can only get worse.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *Block : Flow.Blocks)
      for (Instruction &Step : *Block) {
        if (Flow.isUniform(&Step))
          continue;
        std::optional<LaneStride> New =
            Interleaved.contains(&Step) ? std::nullopt : compute(Step);
        auto [Entry, IsNew] = Known.try_emplace(&Step, New);
        std::optional<LaneStride> &Old = Entry->second;
        if (New && (!Old || New->Step != Old->Step))
          New.reset();
        Changed |= IsNew || std::exchange(Old, New) != New;
      }
}

std::optional<LaneStride> LaneStrides::of(const Value *V) const {
  return Flow.isUniform(V) ? LaneStride() : Known.lookup(V);
}

std::optional<LaneStride> LaneStrides::merge(const PHINode &Join) const {
  // The lanes in a loop have all been round it equally often.
  bool IsHeader = Flow.Loops.isLoopHeader(Join.getParent());
  std::optional<LaneStride> Result;
  for (auto [From, Incoming] : zip(Join.blocks(), Join.incoming_values())) {
    if (!IsHeader && !Flow.isWholeEdge(From, Join.getParent()))
      return std::nullopt;
    if (!Flow.isUniform(Incoming) && !Known.contains(Incoming))
      continue;
    std::optional<LaneStride> Each = of(Incoming);
    if (!Each || Each->IsConditional || (Result && Result->Step != Each->Step))
      return std::nullopt;
    Result = {Each->Step, Each->IsExact && (!Result || Result->IsExact)};
  }
  return Result;
}

std::optional<LaneStride> LaneStrides::compute(const Instruction &Step) const {
  if (const auto *Join = dyn_cast<PHINode>(&Step))
    return merge(*Join);
  if (const auto *Array = dyn_cast<AllocaInst>(&Step))
    return LaneStride{static_cast<int64_t>(laneSize(*Array))};
  if (!isa<BinaryOperator, CastInst, GetElementPtrInst>(Step) ||
      !Step.getType()->isIntOrPtrTy() ||
      Step.getType()->getScalarSizeInBits() > 64)
    return std::nullopt;
  std::optional<LaneStride> Left = of(Step.getOperand(0)),
                            Right = isa<CastInst>(Step)
                                        ? LaneStride()
                                        : of(Step.getOperand(1));
  std::optional<__int128> Each =
      Left && Right ? stepOf(Step, Left->Step, Right->Step) : std::nullopt;
  // A step that fills its type could be read as another, with the other sign.
  unsigned Bits = std::min<unsigned>(
      MaxStepBits, Step.getDataLayout().getTypeSizeInBits(Step.getType()) - 1);
  if (!Each || std::max(*Each, -*Each) >> Bits)
    return std::nullopt;

  LaneStride Result{static_cast<int64_t>(*Each),
                    Left->IsExact && Right->IsExact};
  if (match(&Step, m_SExtLike(m_Value())) ||
      Step.getOpcode() == Instruction::AShr) {
    Result.NeedsTest = !Left->IsExact || !Flow.hasAllLanes(Step.getParent());
    Result.IsExact = true;
  } else if (isa<ZExtInst>(Step) || Step.getOpcode() == Instruction::And) {
    Result.NeedsTest = Result.IsExact = true;
  } else if (const auto *Narrowing = dyn_cast<TruncInst>(&Step)) {
    // Two numbers of fewer bits are not 2^63 apart.
    Result.IsExact = Narrowing->hasNoSignedWrap() &&
                     (Left->IsExact || Narrowing->getSrcTy()->isIntegerTy(64));
  } else if (isa<OverflowingBinaryOperator>(Step)) {
    Result.IsExact &= Step.hasNoSignedWrap();
  }
  Result.IsConditional =
      Result.NeedsTest || Left->IsConditional || Right->IsConditional;
  return Result;
}

} // namespace offloadcc::image
