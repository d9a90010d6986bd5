#include "Compute.h"
#include "ArraySyntax.h"
#include "Callees.h"
#include "ImplicitData.h"
#include "Items.h"
#include "Kernel.h"
#include "LoopClauses.h"
#include "Privates.h"
#include "Sharing.h"
#include "Statements.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// A kernel has a copy of each descriptor, and cannot use the host's heap.
void validateAssociations(Builder &B, ComputeRegion &R) {
  VariableSet ReadLater =
      Liveness().readAfter(R.Body, R.Body->getParentOfType<func::FuncOp>());
  for (const Access &Made : accessesIn(R.Body)) {
    Value Root = Made.Ref.Root;
    if (!Made.Writes || !Made.Ref.variable() || !R.isOutside(Root) ||
        isPrivate(Root))
      continue;
    Type Stored = fir::unwrapRefType(Made.Address.getType());
    std::string Name = Made.Ref.name();
    if (Made.IsDescriptor ? fir::isAllocatableType(Stored)
                          : isa<hlfir::AssignOp>(Made.Op) &&
                                fir::isRecordWithAllocatableMember(
                                    hlfir::getFortranElementType(Stored)))
      B.Job.Diags.error(B.placeOf(Made.Op),
                        "a compute construct cannot allocate or deallocate '" +
                            Name + "', or a member of it, unless it is private",
                        "do that on the host, and assign to the elements here");
    else if (Made.IsDescriptor && Made.Ref.isWhole() &&
             (R.is(DirectiveKind::Kernels) ||
              !R.listingsOf(Root, Name).empty()) &&
             (ReadLater.contains(Root) || !isLocal(Made.Ref.variable())) &&
             !isa<hlfir::AssignOp>(Made.Op))
      B.Job.Diags.error(B.placeOf(Made.Op),
                        "a compute construct cannot give the host's pointer '" +
                            Name + "' a new target",
                        "add 'private(" + Name + ")'");
  }
}

Sizes evaluateSizes(Builder &B, const Construct &Compute) {
  auto OrZero = [&](Value Given) { return Given ? Given : B.number(0); };
  Sizes Found{{B.number(0), B.number(0), B.number(0)},
              OrZero(Compute.load(B, ClauseKind::NumWorkers)),
              OrZero(Compute.load(B, ClauseKind::VectorLength))};
  if (const Clause *Gangs = Compute.Written.find(ClauseKind::NumGangs))
    for (auto [Slot, Each] : llvm::zip(Found.Gangs, Gangs->Operands))
      Slot = Compute.codeOf(Each).load(B);
  return Found;
}

/// What the host runs of a region must see the device's data.
void redirectHostAccesses(Builder &B, Requests &Made, ArrayRef<Access> OnHost) {
  for (const Access &Each : OnHost) {
    if (Each.IsDescriptor || isPrivate(Each.Ref.Root))
      continue;
    B.before(Each.Op);
    Type Element = fir::unwrapRefType(Each.Address.getType());
    Value Temporary = B.local(Element);
    if (Each.Writes)
      B.storeUnchecked(Each.Op->getOperand(0), Temporary);
    Made.begin();
    B.call(Each.Writes ? "offloadcc_fortran_store" : "offloadcc_fortran_load",
           {Temporary, Each.Address, B.number(*B.sizeOf(Element))});
    if (!Each.Writes)
      Each.Op->getResult(0).replaceAllUsesWith(B.loadUnchecked(Temporary));
    Each.Op->erase();
  }
}

SmallVector<Access> accessesOnHost(ComputeRegion &R,
                                   ArrayRef<Launch> Launches) {
  DenseSet<Operation *> Launched;
  for (const Launch &Each : Launches)
    for (Operation &Op : rangeOf(Each.First, Each.Last))
      Launched.insert(&Op);
  SmallVector<Access> Found;
  R.Body.walk<WalkOrder::PreOrder>([&](Operation *Op) {
    if (Launched.contains(Op))
      return WalkResult::skip();
    addAccessesOf(Op, Found);
    return WalkResult::advance();
  });
  return Found;
}

} // namespace

void lowerCompute(Builder &B, const Construct &Compute,
                  ArrayRef<const Construct *> Loops) {
  ComputeRegion R{Compute, Compute.Body};
  R.Body->setAttr(RegionAttribute, B.getUnitAttr());
  validateDeviceCode(B, R.Body);
  passHostVariables(B, R);
  raiseLoops(B, R.Body);
  hoistDeclarations(R.Body);
  findCalleeGlobals(B, R);
  applyLoopClauses(B, R, Loops);
  expandConcurrentLoops(B, R);
  privatiseRegion(B, R);
  expandArraySyntax(B, R.Body);
  hoistDeclarations(R.Body);
  validateAssociations(B, R);
  Verdicts All = judgeLoops(B, R);
  addVectorHints(B, R, All);
  SmallVector<Launch, 0> Launches = planLaunches(B, R, All);
  SmallVector<Access> OnHost = accessesOnHost(R, Launches);
  bool IsOneLaunch = Launches.size() == 1 &&
                     (Launches.front().First == R.Body ||
                      (Launches.front().First->getParentOp() == R.Body &&
                       llvm::all_of(OnHost, [](const Access &Each) {
                         return isPrivate(Each.Ref.Root);
                       })));

  B.setInsertionPoint(R.Body);
  Location Directive = B.Loc = R.Body.getLoc();
  Requests Made(B, Compute);
  Sizes Asked = evaluateSizes(B, Compute);
  Made.beginAfterWaits();
  Made.addItems();
  Made.onDevice([&] { addImplicitItems(B, R); });
  if (!IsOneLaunch) {
    Value Data = B.call("offloadcc_fortran_begin_data", {}, B.Pointer);
    B.setInsertionPointAfter(R.Body);
    B.call("offloadcc_fortran_end_data", Data);
    redirectHostAccesses(B, Made, OnHost);
  }
  for (const Launch &Each : Launches) {
    B.setInsertionPoint(Each.First);
    B.Loc = Directive;
    if (!IsOneLaunch)
      Made.begin();
    outline(B, R, Each, Asked);
    if (Each.IsAwaited)
      Made.waitForQueue();
  }
  R.Body->removeAttr(RegionAttribute);
}

void lowerOrphan(Builder &B, ArrayRef<const Construct *> Loops) {
  ComputeRegion R{*Loops.front(), Loops.front()->Body};
  R.Body->setAttr(RegionAttribute, B.getUnitAttr());
  raiseLoops(B, R.Body);
  hoistDeclarations(R.Body);
  applyLoopClauses(B, R, Loops);
  expandConcurrentLoops(B, R);
  privatiseRegion(B, R);
  Verdicts All = judgeLoops(B, R);
  addVectorHints(B, R, All);
  auto IsGang =
      R.Body->getParentOfType<func::FuncOp>()->getAttrOfType<BoolAttr>(
          RoutineAttribute);
  if (!IsGang || !IsGang.getValue())
    return;
  Launch Found{R.Body, R.Body};
  findGangLoops(R, All, R.Body, 0, Found);
  for (const Nest &Each : Found.Nests) {
    // Gangs cannot combine their totals until the region ends.
    if (All.find(Each.Loops.front())->second.Reductions.empty())
      shareOut(B, Each);
    else
      B.Job.Diags.error(R.factsOf(Each.Loops.front()).Written->At,
                        "a routine's 'gang' loop cannot have a reduction",
                        "use 'atomic', or move the loop into the region");
  }
  for (Operation *Each : Found.InOrder)
    leaveToOneGang(B, Each);
}

} // namespace offloadcc::fortran
