#include "Sharing.h"
#include "offloadcc/kernel.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

struct Bounds {
  Value First, Step, Trips;
};

/// Has \p Loop run \p Trips times, from the trip with the number \p From.
void narrow(Builder &B, fir::DoLoopOp Loop, const Bounds &Whole, Value From,
            Value Trips) {
  auto Advance = [&](Value Start, Value Count) -> Value {
    constexpr auto NoWrap = arith::IntegerOverflowFlags::nsw;
    return B.make<arith::AddIOp>(
        Start,
        B.make<arith::MulIOp>(B.as(B.getIndexType(), Count), Whole.Step,
                              NoWrap),
        NoWrap);
  };
  Value First = Advance(Whole.First, From);
  Loop.setLowerBound(First);
  if (Trips) {
    Loop.setUpperBound(
        Advance(First, B.make<arith::SubIOp>(Trips, B.number(1))));
  } else {
    Loop.setUpperBound(First);
    Loop.setStep(B.index(1));
    Loop.removeLoopAnnotationAttr();
  }
  if (indexOf(Loop))
    Loop.getInitArgsMutable()[0].set(B.as(Loop.getResult(0).getType(), First));
}

/// Nothing uses the index that a shared loop ends with.
void dropResults(Builder &B, Operation *Loop) {
  for (Value Each : Loop->getResults())
    Each.replaceAllUsesWith(B.createIntegerConstant(B.Loc, Each.getType(), 0));
}

class Estimator {
public:
  Estimator(Builder &B, const Launch &Planned) : B(B), Planned(Planned) {}

  /// Both are null if the host cannot work them out.
  Value trips(fir::DoLoopOp Loop);
  Value cost(Operation *Op);

private:
  bool isInside(Operation *Op) const {
    Operation *Outer = Planned.First->getBlock()->findAncestorOpInBlock(*Op);
    return Outer && !Outer->isBeforeInBlock(Planned.First);
  }
  bool isKnown(Value V) const;

  Builder &B;
  const Launch &Planned;
  IRMapping Copies;
};

/// Only what can be read without a fault, whether or not the kernel reads it.
bool Estimator::isKnown(Value V) const {
  Operation *Def = V.getDefiningOp();
  if (!Def)
    return !isInside(V.getParentRegion()->getParentOp()) ||
           V.getParentRegion()->isAncestor(Planned.First->getParentRegion());
  if (!isInside(Def))
    return !isa<hlfir::DeclareOp>(Def) ||
           !cast<fir::FortranVariableOpInterface>(Def).isOptional();
  if (auto Load = dyn_cast<fir::LoadOp>(Def)) {
    Reference Read = referenceOf(Load.getMemref());
    if (!Read.variable() || Planned.Scalars.Written.contains(Read.Root) ||
        llvm::any_of(Read.Steps, [](Operation *Step) {
          auto Part = dyn_cast<hlfir::DesignateOp>(Step);
          return !Part || !Part.getIndices().empty();
        }))
      return false;
  } else if (isa<arith::DivSIOp, arith::RemSIOp>(Def)) {
    if (fir::getIntIfConstant(Def->getOperand(1)).value_or(0) < 1)
      return false;
  } else if (Def->getNumRegions() ||
             !(isMemoryEffectFree(Def) || isa<hlfir::DesignateOp>(Def))) {
    return false;
  }
  return llvm::all_of(Def->getOperands(),
                      [&](Value Each) { return isKnown(Each); });
}

Value Estimator::trips(fir::DoLoopOp Loop) {
  SmallVector<Value, 3> Found;
  for (Value Each : Loop->getOperands().take_front(3)) {
    if (!isKnown(Each) || !fir::getIntIfConstant(Loop.getStep()).value_or(0))
      return {};
    Found.push_back(
        B.recompute(Each, Copies, [&](Operation *Op) { return isInside(Op); }));
  }
  return B.as(B.Word, tripsOf(B, Found[0], Found[1], Found[2]));
}

Value Estimator::cost(Operation *Op) {
  constexpr int64_t MathCost = 20;
  int64_t Own = 0;
  Value Total = B.number(0);
  WalkResult Outcome = Op->walk<WalkOrder::PreOrder>([&](Operation *Each) {
    if (auto Loop = dyn_cast<fir::DoLoopOp>(Each); Loop && Each != Op) {
      Value Count = trips(Loop), One = Count ? cost(Loop) : Value();
      if (!One)
        return WalkResult::interrupt();
      Total = B.make<arith::AddIOp>(Total, B.make<arith::MulIOp>(Count, One));
      return WalkResult::skip();
    }
    if (otherEffectsOf(Each) != Effects::None || Each->getNumSuccessors() ||
        llvm::any_of(Each->getResultTypes(), llvm::IsaPred<hlfir::ExprType>) ||
        (isa<hlfir::AssignOp>(Each) &&
         hlfir::Entity(Each->getOperand(1)).isArray()))
      return WalkResult::interrupt();
    StringRef Dialect = Each->getName().getDialectNamespace();
    Own += Dialect == "math" || isa<fir::CallOp>(Each)
               ? MathCost
               : Dialect == "arith" || isa<hlfir::DesignateOp>(Each);
    return WalkResult::advance();
  });
  return Outcome.wasInterrupted()
             ? Value()
             : B.make<arith::AddIOp>(Total,
                                     B.number(std::max<int64_t>(Own, 1)));
}

} // namespace

Value shareOut(Builder &B, const Nest &Shared) {
  fir::DoLoopOp Root = Shared.Loops.front();
  B.before(Root);
  dropResults(B, Root);
  IRMapping Copies;
  SmallVector<Bounds, 3> All;
  Value Total = B.number(1);
  for (fir::DoLoopOp Loop : Shared.Loops) {
    auto Hoist = [&](Value V) {
      return B.recompute(
          V, Copies, [&](Operation *Op) { return Root->isProperAncestor(Op); });
    };
    Value First = Hoist(Loop.getLowerBound()), Step = Hoist(Loop.getStep());
    Value Trips =
        B.as(B.Word, tripsOf(B, First, Hoist(Loop.getUpperBound()), Step));
    All.push_back({First, Step, Trips});
    Total = B.make<arith::MulIOp>(Total, Trips);
    // An inner loop's bounds need not be valid unless it is reached.
    B.enterIf(B.compare(arith::CmpIPredicate::sgt, Trips, B.number(0)));
  }
  for (auto [Original, Copy] : Copies.getOperationMap())
    if (!Original->hasAttr(GeneratedAttribute))
      Copy->removeAttr(GeneratedAttribute);

  auto Helper = [&](StringRef Name, ArrayRef<Value> Args) {
    return B.call(("offloadcc_fortran_" + Name).str(), Args, B.Word);
  };
  Value Levels = B.number(Shared.Levels);
  Value Row = All.size() > 1 ? All.back().Trips : B.number(0);
  Value Begin = Helper("share_begin", {Total, Levels});
  Value End = Helper("share_end", {Total, Levels});
  B.enterIf(B.compare(arith::CmpIPredicate::slt, Begin, End));
  auto AsIndex = [&](Value V) { return B.as(B.getIndexType(), V); };
  auto Pieces = B.make<fir::DoLoopOp>(
      AsIndex(Helper("piece_of", {Begin, Row})),
      AsIndex(
          Helper("piece_of", {B.make<arith::SubIOp>(End, B.number(1)), Row})),
      AsIndex(Helper("share_stride", {Total, Levels})));
  B.setInsertionPointToStart(Pieces.getBody());
  Value Piece = B.as(B.Word, Pieces.getInductionVar());
  Value From = Helper("piece_begin", {Piece, Row, Begin});
  narrow(B, Shared.Loops.back(), All.back(), From,
         Helper("piece_trips", {Piece, Row, From, End}));
  Value Rest = Helper("row_of", {Piece, Row});
  for (size_t Depth = All.size() - 1; Depth--;) {
    Value Trip = Depth ? B.make<arith::RemUIOp>(Rest, All[Depth].Trips) : Rest;
    narrow(B, Shared.Loops[Depth], All[Depth], Trip, /*Trips=*/{});
    if (Depth)
      Rest = B.make<arith::DivUIOp>(Rest, All[Depth].Trips);
  }
  Root->moveBefore(Pieces.getBody()->getTerminator());
  return Piece;
}

void leaveToOneGang(Builder &B, Operation *Loop) {
  B.before(Loop);
  dropResults(B, Loop);
  Value One = B.number(1), Levels = B.number(OFFLOADCC_GANGS);
  B.enterIf(
      B.compare(arith::CmpIPredicate::slt,
                B.call("offloadcc_fortran_share_begin", {One, Levels}, B.Word),
                B.call("offloadcc_fortran_share_end", {One, Levels}, B.Word)));
  Loop->moveBefore(&*B.getInsertionPoint());
}

Work estimateWork(Builder &B, const Launch &Planned) {
  Value Unknown = B.number(0);
  if (Planned.Nests.size() != 1 || Planned.HasGangs)
    return {Unknown, Unknown};
  Estimator Host(B, Planned);
  Value Iterations = B.number(1);
  for (fir::DoLoopOp Loop : Planned.Nests.front().Loops) {
    Value Trips = Host.trips(Loop);
    if (!Trips)
      return {Unknown, Unknown};
    Iterations = B.make<arith::MulIOp>(Iterations, Trips);
  }
  // The host's values need not be the device's, and may be anything.
  Value Cost = Host.cost(Planned.Nests.front().Loops.back());
  return {B.make<arith::MaxSIOp>(Iterations, B.number(1)),
          Cost ? B.make<arith::MaxSIOp>(Cost, Unknown) : Unknown};
}

} // namespace offloadcc::fortran
