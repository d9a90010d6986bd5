// LLVM's own test knows only a chain of steps in an innermost loop.
#include "Reductions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offloadcc::image {
namespace {

/// Everything that is computed from the carried value.
using Chain = SmallSetVector<Value *, 16>;

/// The operation of \p Step, of which operand \p Running is the running value.
RecurKind operationOf(const Instruction &Step, unsigned Running) {
  switch (Step.getOpcode()) {
  case Instruction::Sub:
    return Running == 0 ? RecurKind::Add : RecurKind::None;
  case Instruction::FSub:
    return Running == 0 ? RecurKind::FAdd : RecurKind::None;
  case Instruction::Add:
    return RecurKind::Add;
  case Instruction::FAdd:
    return RecurKind::FAdd;
  case Instruction::Mul:
    return RecurKind::Mul;
  case Instruction::FMul:
    return RecurKind::FMul;
  case Instruction::And:
    return RecurKind::And;
  case Instruction::Or:
    return RecurKind::Or;
  case Instruction::Xor:
    return RecurKind::Xor;
  default:
    break;
  }
  const auto *Call = dyn_cast<IntrinsicInst>(&Step);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fmuladd:
    return Running == 2 ? RecurKind::FAdd : RecurKind::None;
  case Intrinsic::smax:
    return RecurKind::SMax;
  case Intrinsic::smin:
    return RecurKind::SMin;
  case Intrinsic::umax:
    return RecurKind::UMax;
  case Intrinsic::umin:
    return RecurKind::UMin;
  case Intrinsic::maxnum:
    return RecurKind::FMax;
  case Intrinsic::minnum:
    return RecurKind::FMin;
  default:
    return RecurKind::None;
  }
}

/// The operation of `a < b ? b : a` and its kin.
RecurKind operationOf(const SelectInst &Choice) {
  if (!Choice.getCondition()->hasOneUse())
    return RecurKind::None;
  if (match(&Choice, m_OrdOrUnordFMax(m_Value(), m_Value())))
    return RecurKind::FMax;
  return match(&Choice, m_OrdOrUnordFMin(m_Value(), m_Value()))
             ? RecurKind::FMin
             : RecurKind::None;
}

/// Nothing if \p Step only passes the running value on, or is part of a later
/// step. RecurKind::None if it does anything else with it.
std::optional<RecurKind> roleOf(const Instruction &Step, const Chain &Running) {
  auto IsRunning = [&](Value *V) { return Running.contains(V); };
  size_t Count = count_if(Step.operands(), IsRunning);
  if (isa<PHINode>(Step) && Count == Step.getNumOperands())
    return std::nullopt;
  if (isa<FCmpInst>(Step) && Count == 1 && Step.hasOneUse() &&
      match(Step.user_back(),
            m_Select(m_Specific(&Step), m_Value(), m_Value())))
    return std::nullopt;
  if (const auto *Choice = dyn_cast<SelectInst>(&Step); Choice && Count == 2)
    return IsRunning(Choice->getOperand(0))
               ? std::optional(operationOf(*Choice))
               : std::nullopt;
  return Count == 1
             ? operationOf(Step,
                           find_if(Step.operands(), IsRunning)->getOperandNo())
             : RecurKind::None;
}

} // namespace

std::optional<RecurKind> takeAsReduction(Argument &Carried) {
  Chain Running;
  StoreInst *End = nullptr;
  for (User *By : Carried.users())
    if (isa<LoadInst>(By))
      Running.insert(By);
    else
      End = cast<StoreInst>(By);
  if (Running.size() != 1 || !End)
    return std::nullopt;
  for (size_t Next = 0; Next < Running.size(); ++Next)
    for (User *By : Running[Next]->users())
      if (By != End)
        Running.insert(By);

  std::optional<RecurKind> Agreed;
  for (Value *Step : drop_begin(Running))
    if (std::optional<RecurKind> Role =
            roleOf(*cast<Instruction>(Step), Running)) {
      if (Role == RecurKind::None || Agreed.value_or(*Role) != Role)
        return std::nullopt;
      Agreed = Role;
    }
  if (!Running.contains(End->getValueOperand()))
    return std::nullopt;
  for (Value *Step : Running)
    if (!isa<FPMathOperator>(Step))
      cast<Instruction>(Step)->dropPoisonGeneratingFlags();
  return Agreed;
}

Value *spreadOverLanes(IRBuilderBase &Builder, RecurKind Kind, Value *Start,
                       unsigned Width) {
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(Kind))
    return Builder.CreateVectorSplat(Width, Start);
  Value *Identity = getRecurrenceIdentity(Kind, Start->getType(), {});
  return Builder.CreateInsertElement(Builder.CreateVectorSplat(Width, Identity),
                                     Start, uint64_t{0});
}

Value *combineLanes(IRBuilderBase &Builder, RecurKind Kind, Value *Lanes) {
  IRBuilderBase::FastMathFlagGuard Restore(Builder);
  Builder.getFastMathFlags().setAllowReassoc();
  return createSimpleReduction(Builder, Lanes, Kind);
}

} // namespace offloadcc::image
