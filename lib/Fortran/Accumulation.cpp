#include "Accumulation.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// Whether \p Test is true when its left side is the greater.
std::optional<bool> prefersLeft(Operation *Test) {
  using Real = arith::CmpFPredicate;
  using Whole = arith::CmpIPredicate;
  if (auto Reals = dyn_cast_or_null<arith::CmpFOp>(Test)) {
    if (llvm::is_contained({Real::OGT, Real::OGE}, Reals.getPredicate()))
      return true;
    if (llvm::is_contained({Real::OLT, Real::OLE}, Reals.getPredicate()))
      return false;
  } else if (auto Integers = dyn_cast_or_null<arith::CmpIOp>(Test)) {
    if (llvm::is_contained({Whole::sgt, Whole::sge}, Integers.getPredicate()))
      return true;
    if (llvm::is_contained({Whole::slt, Whole::sle}, Integers.getPredicate()))
      return false;
  }
  return std::nullopt;
}

/// The operator of \p Step, which uses \p Running and one other value.
std::optional<Operator> operatorOf(Operation *Step, Value Running) {
  bool IsLogical = Running.getType().isInteger(1);
  if (auto Select = dyn_cast<arith::SelectOp>(Step)) {
    Operation *Test = Select.getCondition().getDefiningOp();
    std::optional<bool> Greater = prefersLeft(Test);
    if (!Greater || !Test->hasOneUse() ||
        Test->getOperand(0) != Select.getTrueValue() ||
        Test->getOperand(1) != Select.getFalseValue() ||
        llvm::range_size(Running.getUses()) != 2)
      return std::nullopt;
    return *Greater ? Operator::Max : Operator::Min;
  }
  if (!Running.hasOneUse())
    return std::nullopt;
  if (isa<arith::AddIOp, arith::AddFOp, fir::AddcOp>(Step) ||
      (isa<arith::SubIOp, arith::SubFOp, fir::SubcOp>(Step) &&
       Step->getOperand(0) == Running))
    return Operator::Add;
  if (isa<arith::MulIOp, arith::MulFOp, fir::MulcOp>(Step))
    return Operator::Multiply;
  if (isa<arith::MaxSIOp, arith::MaxNumFOp>(Step))
    return Operator::Max;
  if (isa<arith::MinSIOp, arith::MinNumFOp>(Step))
    return Operator::Min;
  if (isa<arith::AndIOp>(Step))
    return IsLogical ? Operator::And : Operator::BitAnd;
  if (isa<arith::OrIOp>(Step))
    return IsLogical ? Operator::Or : Operator::BitOr;
  if (isa<arith::XOrIOp>(Step) && !IsLogical)
    return Operator::BitXor;
  if (auto Test = dyn_cast<arith::CmpIOp>(Step); Test && IsLogical)
    return Test.getPredicate() == arith::CmpIPredicate::eq
               ? Operator::Equivalent
               : Operator::NotEquivalent;
  return std::nullopt;
}

/// Whether \p Step passes a value on, if in another precision.
bool keepsValue(Operation *Step) {
  if (!isa<fir::ConvertOp, hlfir::NoReassocOp>(Step))
    return false;
  Type From = Step->getOperand(0).getType(), To = Step->getResult(0).getType();
  return From == To || (fir::isa_real(From) && fir::isa_real(To)) ||
         (isa<fir::LogicalType>(From) && To.isInteger(1)) ||
         (From.isInteger(1) && isa<fir::LogicalType>(To));
}

/// The assignment of `if (x > m) m = x`, where \p Test compares \p Load, or
/// null.
Operation *matchGuardedStore(fir::LoadOp Load, Operation *Test,
                             Operator &Kind) {
  std::optional<bool> Greater = prefersLeft(Test);
  auto Branch = Greater && Load->hasOneUse() && Test->hasOneUse()
                    ? dyn_cast<fir::IfOp>(*Test->user_begin())
                    : nullptr;
  if (!Branch || Branch->getNumResults())
    return nullptr;
  bool IsLeft = Test->getOperand(0) == Load;
  SmallVector<Access> Inside = accessesIn(Branch);
  llvm::erase_if(Inside, [](const Access &Each) { return !Each.Writes; });
  if (Inside.size() != 1 || !Inside[0].IsExact ||
      Inside[0].Op->getParentRegion() != &Branch.getThenRegion() ||
      !areSame(Inside[0].Op->getOperand(0), Test->getOperand(IsLeft)) ||
      Branch.walk([](fir::CallOp) { return WalkResult::interrupt(); })
          .wasInterrupted())
    return nullptr;
  Kind = *Greater != IsLeft ? Operator::Max : Operator::Min;
  return Inside[0].Op;
}

/// Follows \p Load to the assignment that it ends in. Returns null if it is
/// used in any other way.
Operation *follow(fir::LoadOp Load, SmallVector<Operator> &Kinds,
                  SmallVector<Operation *> &Steps) {
  for (Value Running = Load; !Running.use_empty();) {
    Operation *Step = *Running.user_begin();
    for (Operation *By : Running.getUsers())
      Step = isa<arith::SelectOp>(By) ? By : Step;
    if (isa<hlfir::AssignOp, fir::StoreOp>(Step))
      return Running.hasOneUse() ? Step : nullptr;
    if (Operator Kind; Running == Load)
      if (Operation *Store = matchGuardedStore(Load, Step, Kind)) {
        Kinds.push_back(Kind);
        return Store;
      }
    if (!keepsValue(Step) || !Running.hasOneUse()) {
      std::optional<Operator> Kind = operatorOf(Step, Running);
      if (!Kind)
        return nullptr;
      Kinds.push_back(*Kind);
      Steps.push_back(Step);
    }
    Running = Step->getResult(0);
  }
  return nullptr;
}

} // namespace

std::optional<Accumulation> findAccumulation(Value Variable,
                                             ArrayRef<Access> Accesses) {
  SmallVector<Operator> Kinds;
  SmallVector<Operation *> Steps;
  llvm::SmallPtrSet<Operation *, 4> Updates;
  size_t Stores = 0;
  for (const Access &Each : Accesses) {
    if (Each.Ref.Root != Variable || (Each.IsDescriptor && !Each.Writes))
      continue;
    if (!Each.IsExact || Each.IsDescriptor)
      return std::nullopt;
    if (Each.Writes) {
      ++Stores;
      continue;
    }
    auto Load = dyn_cast<fir::LoadOp>(Each.Op);
    Operation *Store = Load ? follow(Load, Kinds, Steps) : nullptr;
    // A loop between the two would add the old value again on each trip.
    if (!Store || !areSame(Store->getOperand(1), Each.Address) ||
        Store->getParentOfType<fir::DoLoopOp>() !=
            Load->getParentOfType<fir::DoLoopOp>() ||
        !Updates.insert(Store).second)
      return std::nullopt;
  }
  if (Kinds.empty() || Stores != Updates.size() || !llvm::all_equal(Kinds))
    return std::nullopt;
  return Accumulation{Kinds.front(), Steps};
}

} // namespace offloadcc::fortran
