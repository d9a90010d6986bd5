#include "Where.h"
#include "ArraySyntax.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// Whether all of it is elemental arithmetic on numbers and logicals.
bool isElementwise(hlfir::WhereOp Where) {
  return llvm::all_of(allOf<Operation *>(Where), [](Operation *Op) {
    if (auto Assign = dyn_cast<hlfir::RegionAssignOp>(Op))
      return Assign.getUserDefinedAssignment().empty();
    if (auto Yield = dyn_cast<hlfir::YieldOp>(Op))
      return fir::isa_trivial(
                 hlfir::getFortranElementType(Yield.getEntity().getType())) &&
             llvm::all_of(Yield.getCleanup().getOps(), [](Operation &Each) {
               return isa<hlfir::DestroyOp, fir::FirEndOp>(Each);
             });
    if (auto Elemental = dyn_cast<hlfir::ElementalOp>(Op))
      return !Elemental.isOrdered();
    return otherEffectsOf(Op) == Effects::None &&
           !isa<hlfir::ElementalAddrOp, hlfir::AssociateOp,
                hlfir::ExactlyOnceOp, fir::AllocMemOp>(Op) &&
           llvm::none_of(Op->getResultTypes(), llvm::IsaPred<hlfir::ExprType>);
  });
}

/// Copies the code of one operand, and returns the operand.
hlfir::Entity evaluate(Builder &B, Region &Operand) {
  IRMapping Copies;
  for (Operation &Op : Operand.front().without_terminator())
    B.clone(Op, Copies);
  Value Found = Copies.lookupOrDefault(
      cast<hlfir::YieldOp>(Operand.front().back()).getEntity());
  return hlfir::derefPointersAndAllocatables(B.Loc, B, hlfir::Entity(Found));
}

Value elementOf(Builder &B, Region &Operand, ValueRange Indices) {
  hlfir::Entity Whole = evaluate(B, Operand);
  return hlfir::loadTrivialScalar(
      B.Loc, B, hlfir::getElementAt(B.Loc, B, Whole, Indices));
}

void expandMasked(Builder &B, Region &Mask, Region &Body, ValueRange Indices) {
  OpBuilder::InsertionGuard Guard(B);
  fir::IfOp Test;
  if (!Mask.empty()) {
    Test = B.make<fir::IfOp>(B.as(B.getI1Type(), elementOf(B, Mask, Indices)),
                             /*withElseRegion=*/true);
    B.setInsertionPointToStart(&Test.getThenRegion().front());
  }
  for (Operation &Op : Body.getOps()) {
    B.Loc = Op.getLoc();
    if (auto Assign = dyn_cast<hlfir::RegionAssignOp>(Op)) {
      Value Element = elementOf(B, Assign.getRhsRegion(), Indices);
      hlfir::Entity Left = evaluate(B, Assign.getLhsRegion());
      B.make<hlfir::AssignOp>(B.as(Left.getFortranElementType(), Element),
                              hlfir::getElementAt(B.Loc, B, Left, Indices));
    } else if (auto Inner = dyn_cast<hlfir::WhereOp>(Op)) {
      expandMasked(B, Inner.getMaskRegion(), Inner.getBody(), Indices);
    } else if (auto Else = dyn_cast<hlfir::ElseWhereOp>(Op)) {
      B.setInsertionPointToStart(&Test.getElseRegion().front());
      expandMasked(B, Else.getMaskRegion(), Else.getBody(), Indices);
    }
  }
}

/// Inlines the expressions in \p Holder, and erases those that are not used.
/// Returns false if any is left.
bool inlineExpressions(Builder &B, Operation *Holder) {
  while (true) {
    auto All = allOf<hlfir::ElementalOp>(Holder);
    if (All.empty())
      return true;
    hlfir::ElementalOp Last = All.back();
    for (Operation *By : llvm::make_early_inc_range(Last->getUsers())) {
      B.before(By);
      if (isa<hlfir::ShapeOfOp>(By)) {
        By->replaceAllUsesWith(ValueRange(Last.getShape()));
      } else if (auto Use = dyn_cast<hlfir::ApplyOp>(By)) {
        auto Yield = hlfir::inlineElementalOp(B.Loc, B, Last, Use.getIndices());
        Use.replaceAllUsesWith(B.as(Use.getType(), Yield.getElementValue()));
        Yield.erase();
      } else {
        return false;
      }
      By->erase();
    }
    Last.erase();
  }
}

} // namespace

void expandWhere(Builder &B, hlfir::WhereOp Where) {
  if (!isElementwise(Where))
    return;
  B.before(Where);
  // flang gives the construct the line of the statement before it.
  if (auto Assignments = allOf<hlfir::RegionAssignOp>(Where);
      !Assignments.empty())
    B.Loc = Assignments.front().getLoc();
  auto Holder = B.make<scf::ExecuteRegionOp>(TypeRange());
  B.createBlock(&Holder.getRegion());
  B.setInsertionPoint(B.make<scf::YieldOp>());
  Value Shape = hlfir::genShape(B.Loc, B, evaluate(B, Where.getMaskRegion()));
  hlfir::LoopNest Nest =
      hlfir::genLoopNest(B.Loc, B, Shape, /*isUnordered=*/true);
  B.setInsertionPointToStart(Nest.body);
  expandMasked(B, Where.getMaskRegion(), Where.getBody(), Nest.oneBasedIndices);
  if (!inlineExpressions(B, Holder) || !isIndependent(Nest.outerOp))
    return Holder.erase();
  dissolve(Holder);
  Where.erase();
}

} // namespace offloadcc::fortran
