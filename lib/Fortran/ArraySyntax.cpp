#include "ArraySyntax.h"
#include "Dependence.h"
#include "Privates.h"
#include "Where.h"
#include "flang/Optimizer/HLFIR/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// An array operand, whose elements are wanted one at a time by one operation.
class Elements {
public:
  Elements(Builder &B, Value Given, Operation *User)
      : B(B), Source(Given),
        Elemental(Given.getDefiningOp<hlfir::ElementalOp>()) {
    if (Elemental && !canMove(User))
      Elemental = nullptr;
    if (Source.isVariable())
      Source = hlfir::loadTrivialScalar(
          B.Loc, B, hlfir::derefPointersAndAllocatables(B.Loc, B, Source));
  }

  SmallVector<Value> extents() {
    if (Elemental)
      return hlfir::getIndexExtents(B.Loc, B, Elemental.getShape());
    return llvm::to_vector(hlfir::genExtentsVector(B.Loc, B, Source));
  }
  /// \p Indices count from 1.
  Value at(ValueRange Indices) {
    if (!Elemental)
      return Source.isScalar()
                 ? Source
                 : hlfir::loadElementAt(B.Loc, B, Source, Indices);
    auto Yield = hlfir::inlineElementalOp(B.Loc, B, Elemental, Indices);
    hlfir::Entity Element(Yield.getElementValue());
    Yield.erase();
    return hlfir::loadTrivialScalar(B.Loc, B, Element);
  }
  /// Call it once the operation that used the operand is gone.
  void erase() {
    if (!Elemental)
      return;
    for (Operation *By : llvm::make_early_inc_range(Elemental->getUsers()))
      By->erase();
    Elemental.erase();
  }

private:
  bool canMove(Operation *User) {
    auto Writes = [](const Access &Each) { return Each.Writes; };
    return Elemental->getBlock() == User->getBlock() &&
           !Elemental.isOrdered() &&
           !hlfir::elementalOpMustProduceTemp(Elemental) &&
           llvm::all_of(Elemental->getUsers(),
                        [&](Operation *By) {
                          return By == User || isa<hlfir::DestroyOp>(By);
                        }) &&
           llvm::count(User->getOperands(), Value(Source)) == 1 &&
           (Elemental->getNextNode() == User ||
            llvm::none_of(
                accessesIn(Elemental->getNextNode(), User->getPrevNode()),
                Writes));
  }

  Builder &B;
  hlfir::Entity Source;
  hlfir::ElementalOp Elemental;
};

/// A region cannot reallocate the host's array, so its shape must be right.
void requireShape(Builder &B, ArrayRef<Value> Own, ArrayRef<Value> Given,
                  hlfir::AssignOp Assign) {
  Place At = B.placeOf(Assign);
  for (auto [Left, Right] : llvm::zip(Own, Given)) {
    B.call("offloadcc_fortran_require_extent",
           {Left, Right,
            B.text(fmt::format("{}:{}: offload error: '{}' does not have the "
                               "shape of what is assigned to it, and a compute "
                               "construct cannot reallocate it",
                               At.File, At.Line,
                               referenceOf(Assign.getLhs()).name()))});
    std::prev(B.getInsertionPoint())
        ->setAttr(AssertionAttribute, B.getUnitAttr());
  }
}

/// Computes the elements of \p Inner where another expression uses them.
/// flang's pass for this also folds the arithmetic by which Structure.cpp knows
/// a loop.
void fuse(Builder &B, hlfir::ElementalOp Inner) {
  hlfir::ApplyOp Use;
  for (Operation *By : Inner->getUsers())
    if (!isa<hlfir::DestroyOp>(By) &&
        (Use || !(Use = dyn_cast<hlfir::ApplyOp>(By))))
      return;
  Operation *Outer =
      Use ? Inner->getBlock()->findAncestorOpInBlock(*Use) : nullptr;
  if (!isa_and_nonnull<hlfir::ElementalOp>(Outer) || Inner.isOrdered() ||
      hlfir::elementalOpMustProduceTemp(Inner) ||
      !fir::isa_trivial(Use.getType()) ||
      llvm::any_of(accessesIn(Inner->getNextNode(), Outer),
                   std::mem_fn(&Access::Writes)))
    return;
  B.before(Use);
  auto Yield = hlfir::inlineElementalOp(B.Loc, B, Inner, Use.getIndices());
  Use.replaceAllUsesWith(B.as(Use.getType(), Yield.getElementValue()));
  Yield.erase();
  for (Operation *By : llvm::make_early_inc_range(Inner->getUsers()))
    By->erase();
  Inner.erase();
}

void expandAssignment(Builder &B, hlfir::AssignOp Assign,
                      scf::ExecuteRegionOp Region) {
  hlfir::Entity Left(Assign.getLhs()), Right(Assign.getRhs());
  if (!fir::isa_trivial(Left.getFortranElementType()) || Left.isAssumedRank())
    return;
  B.before(Assign);
  if (Assign.getRealloc()) {
    Value Root = referenceOf(Left).Root;
    if (!Root || Root.getDefiningOp()->hasAttr(PrivateAttribute) ||
        Region->isAncestor(Root.getDefiningOp()))
      return;
    Left = hlfir::derefPointersAndAllocatables(B.Loc, B, Left);
    if (Right.isArray())
      requireShape(B, hlfir::genExtentsVector(B.Loc, B, Left),
                   Elements(B, Right, Assign).extents(), Assign);
    Assign.setRealloc(false);
    Assign.getLhsMutable().set(Left);
  }
  if (Left.isScalar())
    return;
  Left = hlfir::derefPointersAndAllocatables(B.Loc, B, Left);
  Elements Source(B, Right, Assign);
  hlfir::LoopNest Nest = hlfir::genLoopNest(
      B.Loc, B, hlfir::genExtentsVector(B.Loc, B, Left), /*isUnordered=*/true);
  B.setInsertionPointToStart(Nest.body);
  Value Element =
      B.as(Left.getFortranElementType(), Source.at(Nest.oneBasedIndices));
  B.make<hlfir::AssignOp>(
      Element, hlfir::getElementAt(B.Loc, B, Left, Nest.oneBasedIndices));
  // flang would later compute a temporary's elements where they are used, in
  // the midst of the stores.
  if (!allOf<hlfir::ApplyOp>(Nest.outerOp).empty() ||
      !isIndependent(Nest.outerOp))
    return Nest.outerOp->erase();
  Assign.erase();
  Source.erase();
}

/// Moves past \p Loop what its statement has read for later, so that the loop
/// can be a launch of its own.
void sinkPast(Operation *Loop) {
  for (Operation *Op = Loop->getPrevNode(); Op && Op->getNumResults();) {
    Operation *Before = Op->getPrevNode();
    if (!isa<fir::LoadOp>(Op) && !isMemoryEffectFree(Op) &&
        !isa<hlfir::ElementalOp>(Op))
      return;
    if (llvm::all_of(Op->getUsers(), [&](Operation *By) {
          Operation *Outer = Loop->getBlock()->findAncestorOpInBlock(*By);
          return Outer && Loop->isBeforeInBlock(Outer);
        }))
      Op->moveAfter(Loop);
    Op = Before;
  }
}

Value startOf(Builder &B, Operation *Intrinsic, Type Result) {
  if (!isa<hlfir::MaxvalOp, hlfir::MinvalOp>(Intrinsic))
    return B.as(Result, B.createIntegerConstant(
                            B.Loc, B.getI32Type(),
                            isa<hlfir::ProductOp, hlfir::AllOp>(Intrinsic)));
  bool IsLowest = isa<hlfir::MaxvalOp>(Intrinsic);
  if (auto Real = dyn_cast<FloatType>(Result))
    return B.createRealConstant(
        B.Loc, Real, APFloat::getLargest(Real.getFloatSemantics(), IsLowest));
  unsigned Width = Result.getIntOrFloatBitWidth();
  return B.make<arith::ConstantOp>(
      B.getIntegerAttr(Result, IsLowest ? APInt::getSignedMinValue(Width)
                                        : APInt::getSignedMaxValue(Width)));
}

template <typename OnIntegers, typename OnReals>
Value arithmetic(Builder &B, Value Left, Value Right) {
  if (fir::isa_real(Left.getType()))
    return B.make<OnReals>(Left, Right);
  return B.make<OnIntegers>(Left, Right);
}

Value fold(Builder &B, Operation *Intrinsic, Value Total, Value Element) {
  if (isa<hlfir::AnyOp, hlfir::AllOp>(Intrinsic)) {
    Value Left = B.as(B.getI1Type(), Total),
          Right = B.as(B.getI1Type(), Element);
    return isa<hlfir::AnyOp>(Intrinsic)
               ? Value(B.make<arith::OrIOp>(Left, Right))
               : B.make<arith::AndIOp>(Left, Right);
  }
  if (isa<hlfir::CountOp>(Intrinsic))
    Element =
        B.make<arith::ExtUIOp>(Total.getType(), B.as(B.getI1Type(), Element));
  if (isa<hlfir::MaxvalOp>(Intrinsic))
    return arithmetic<arith::MaxSIOp, arith::MaxNumFOp>(B, Total, Element);
  if (isa<hlfir::MinvalOp>(Intrinsic))
    return arithmetic<arith::MinSIOp, arith::MinNumFOp>(B, Total, Element);
  if (isa<hlfir::ProductOp>(Intrinsic))
    return arithmetic<arith::MulIOp, arith::MulFOp>(B, Total, Element);
  return arithmetic<arith::AddIOp, arith::AddFOp>(B, Total, Element);
}

void expandReduction(Builder &B, Operation *Intrinsic,
                     scf::ExecuteRegionOp Region) {
  Type Result = Intrinsic->getResult(0).getType();
  bool IsDot = isa<hlfir::DotProductOp>(Intrinsic);
  bool IsNumber = Result.isSignlessInteger() || fir::isa_real(Result);
  if (Intrinsic->getNumOperands() != 1U + IsDot ||
      !(IsNumber || (isa<fir::LogicalType>(Result) && !IsDot)) ||
      Intrinsic->getParentOfType<hlfir::ElementalOp>())
    return;
  Value Total =
      addPrivateScalar(B, Region, Result, Intrinsic->getName().stripDialect());
  Operation *Start = Intrinsic;
  while (Start->getPrevNode() && Start->getPrevNode()->getNumResults())
    Start = Start->getPrevNode();
  B.before(Start);
  B.make<fir::StoreOp>(startOf(B, Intrinsic, Result), Total);

  B.before(Intrinsic);
  SmallVector<Elements, 2> Sources;
  for (Value Each : Intrinsic->getOperands())
    Sources.emplace_back(B, Each, Intrinsic);
  hlfir::LoopNest Nest = hlfir::genLoopNest(B.Loc, B, Sources[0].extents());
  B.setInsertionPointToStart(Nest.body);
  Value Element = Sources[0].at(Nest.oneBasedIndices);
  if (IsDot)
    Element = arithmetic<arith::MulIOp, arith::MulFOp>(
        B, B.as(Result, Element),
        B.as(Result, Sources[1].at(Nest.oneBasedIndices)));
  B.make<fir::StoreOp>(
      B.as(Result, fold(B, Intrinsic, B.make<fir::LoadOp>(Total), Element)),
      Total);
  B.before(Intrinsic);
  Intrinsic->getResult(0).replaceAllUsesWith(B.make<fir::LoadOp>(Total));
  Intrinsic->erase();
  for (Elements &Each : Sources)
    Each.erase();
  sinkPast(Nest.outerOp);
}

} // namespace

bool isIndependent(Operation *Nest) {
  return llvm::all_of(allOf<fir::DoLoopOp>(Nest), [](fir::DoLoopOp Loop) {
    return findDependence(Loop, [](Value) { return false; }).empty();
  });
}

bool prepareArraySyntax(Builder &B) {
  ModuleOp Module = B.Module;
  SmallVector<hlfir::WhereOp> Outermost;
  for (auto Where : allOf<hlfir::WhereOp>(Module))
    if (!Where->getParentOfType<hlfir::OrderedAssignmentTreeOpInterface>())
      Outermost.push_back(Where);
  for (auto Where : Outermost)
    expandWhere(B, Where);
  // A structure constructor sets every member, so unless one is a descriptor it
  // needs no call to a library that a GPU lacks.
  for (fir::CallOp Call : allOf<fir::CallOp>(Module))
    if (calleeName(Call) == "_FortranAInitialize")
      if (auto Made = referenceOf(Call.getArgs().front()).variable();
          Made && Made.getUniqName() == "ctor.temp" &&
          !fir::isRecordWithDescriptorMember(
              fir::unwrapRefType(Made.getBase().getType())))
        Call.erase();
  PassManager Passes(Module.getContext());
  Passes.addPass(
      hlfir::createLowerHLFIROrderedAssignments({/*tryFusing=*/true}));
  return succeeded(Passes.run(Module));
}

void expandArraySyntax(Builder &B, scf::ExecuteRegionOp Region) {
  Region.walk([&](hlfir::ElementalOp Inner) { fuse(B, Inner); });
  SmallVector<Operation *> Found;
  Region.walk<WalkOrder::PreOrder>([&](Operation *Op) {
    if (isa<hlfir::AssignOp, hlfir::SumOp, hlfir::ProductOp, hlfir::MaxvalOp,
            hlfir::MinvalOp, hlfir::CountOp, hlfir::AnyOp, hlfir::AllOp,
            hlfir::DotProductOp>(Op))
      Found.push_back(Op);
    return isa<hlfir::ElementalOp>(Op) ? WalkResult::skip()
                                       : WalkResult::advance();
  });
  for (Operation *Op : Found)
    if (auto Assign = dyn_cast<hlfir::AssignOp>(Op))
      expandAssignment(B, Assign, Region);
    else
      expandReduction(B, Op, Region);
}

} // namespace offloadcc::fortran
