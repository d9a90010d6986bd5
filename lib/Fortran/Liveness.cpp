#include "Liveness.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace offloadcc::fortran {

static void intersect(VariableSet &Kept, const VariableSet &Other) {
  Kept.remove_if([&](Value Each) { return !Other.contains(Each); });
}

void Flow::append(const Flow &Next) {
  for (Value Each : Next.Exposed)
    if (!Assigned.contains(Each)) {
      Exposed.insert(Each);
      if (Next.SurelyExposed.contains(Each) && !Written.contains(Each))
        SurelyExposed.insert(Each);
    }
  Assigned.insert_range(Next.Assigned);
  Written.insert_range(Next.Written);
}

Flow Liveness::flowOf(Operation *First, Operation *Last) {
  Flow All;
  for (Operation &Op : rangeOf(First, Last))
    All.append(flowOf(&Op));
  return All;
}

Flow Liveness::flowOf(Region &Body) {
  if (Body.empty())
    return {};
  // A back edge is passed over. It can only add to what its target has set,
  // unless a GO TO enters a loop in the middle; then nothing counts as set.
  DominanceInfo Dominators;
  DenseMap<Block *, VariableSet> AtEnd;
  std::optional<VariableSet> AtExit;
  Flow All;
  for (Block *Each : llvm::ReversePostOrderTraversal<Block *>(&Body.front())) {
    std::optional<VariableSet> AtStart;
    for (Block *Before : Each->getPredecessors()) {
      if (!AtEnd.contains(Before) && Dominators.dominates(Each, Before))
        continue;
      if (AtStart)
        intersect(*AtStart, AtEnd.lookup(Before));
      else
        AtStart = AtEnd.lookup(Before);
    }
    All.Assigned = AtStart.value_or(VariableSet());
    Flow Own = Each->empty() ? Flow() : flowOf(&Each->front(), &Each->back());
    if (!Each->isEntryBlock())
      Own.SurelyExposed.clear();
    All.append(Own);
    AtEnd[Each] = All.Assigned;
    if (Each->getNumSuccessors() ||
        (!Each->empty() && isa<fir::UnreachableOp>(Each->back())))
      continue;
    if (AtExit)
      intersect(*AtExit, All.Assigned);
    else
      AtExit = All.Assigned;
  }
  All.Assigned = AtExit.value_or(VariableSet());
  return All;
}

Flow Liveness::flowOf(Operation *Op) {
  if (auto Found = Known.find(Op); Found != Known.end())
    return Found->second;
  Flow Own;
  SmallVector<Access> Accesses;
  addAccessesOf(Op, Accesses);
  for (const Access &Each : Accesses) {
    if (!Each.isToScalar())
      continue;
    Value Variable = Each.Ref.Root;
    if (Each.Reads)
      Own.Exposed.insert(Variable);
    if (Each.Reads && Each.IsExact)
      Own.SurelyExposed.insert(Variable);
    if (Each.Writes)
      Own.Written.insert(Variable);
    if (Each.Writes && Each.IsExact)
      Own.Assigned.insert(Variable);
  }
  // A part of a complex number.
  for (const Access &Each : Accesses)
    if (!Each.isToScalar() && Each.Ref.variable() && isScalar(Each.Ref.Root)) {
      Own.Exposed.insert(Each.Ref.Root);
      if (Each.Writes)
        Own.Written.insert(Each.Ref.Root);
    }
  if (!Op->getNumRegions())
    return Own;

  std::optional<VariableSet> ByAll;
  for (Region &Inner : Op->getRegions()) {
    Flow Part = flowOf(Inner);
    if (ByAll)
      intersect(*ByAll, Part.Assigned);
    else
      ByAll = Part.Assigned;
    Part.Assigned.clear();
    if (!isa<fir::DoLoopOp, scf::ExecuteRegionOp>(Op))
      Part.SurelyExposed.clear();
    Own.append(Part);
  }
  // A loop may have no trips.
  if (isa<fir::IfOp, scf::ExecuteRegionOp>(Op))
    Own.Assigned.insert_range(*ByAll);
  return Known[Op] = Own;
}

VariableSet Liveness::readAfter(Operation *Op, Operation *Limit) {
  Flow Later;
  for (; Op != Limit; Op = Op->getParentOp()) {
    if (Op->getNextNode())
      Later.append(flowOf(Op->getNextNode(), &Op->getBlock()->back()));
    // What other blocks set is not counted, which errs on the safe side.
    auto MayRun = [&](Flow Other) {
      Other.Assigned.clear();
      Later.append(Other);
    };
    llvm::SmallSetVector<Block *, 8> Reached;
    Reached.insert_range(Op->getBlock()->getSuccessors());
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      Block *Each = Reached[Next];
      MayRun(flowOf(&Each->front(), &Each->back()));
      Reached.insert_range(Each->getSuccessors());
    }
    if (!isa<fir::IfOp, scf::ExecuteRegionOp, func::FuncOp>(Op->getParentOp()))
      for (Region &Again : Op->getParentOp()->getRegions())
        MayRun(flowOf(Again));
  }
  return Later.Exposed;
}

} // namespace offloadcc::fortran
