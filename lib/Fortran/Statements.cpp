#include "Statements.h"

using namespace mlir;

namespace offloadcc::fortran {

Operation *Statement::holder() const {
  Operation *Found = nullptr;
  for (Operation &Op : operations())
    if (Op.getNumRegions() && std::exchange(Found, &Op))
      return nullptr;
  return Found;
}

SmallVector<Access> Statement::ownAccesses() const {
  SmallVector<Access> Found;
  for (Operation &Op : operations())
    addAccessesOf(&Op, Found);
  return Found;
}

SmallVector<Statement> statementsOf(Block &Body) {
  SmallVector<Statement> Found;
  for (Operation *First = &Body.front(); First;
       First = Found.back().Last->getNextNode()) {
    Operation *Last = First;
    auto Extend = [&](Operation *Def) {
      for (Operation *By : Def->getUsers())
        if (Operation *Outer = Body.findAncestorOpInBlock(*By);
            Outer && Last->isBeforeInBlock(Outer))
          Last = Outer;
    };
    for (Operation *Op = First;; Op = Op->getNextNode()) {
      Extend(Op);
      // flang puts its temporaries at the start of the function.
      Op->walk([&](Operation *Inner) {
        for (Value Each : Inner->getOperands())
          if (auto Temporary = Each.getDefiningOp<fir::AllocaOp>())
            Extend(Temporary);
      });
      if (Op == Last)
        break;
    }
    Found.push_back({First, Last});
  }
  return Found;
}

void hoistDeclarations(scf::ExecuteRegionOp Region) {
  auto IsOutside = [&](Value Each) {
    return !Region.getRegion().isAncestor(Each.getParentRegion());
  };
  SmallVector<Operation *> All = allOf<Operation *>(Region);
  for (Operation *Op : llvm::reverse(All))
    if (!Op->getNumRegions() && !isa<hlfir::DeclareOp>(Op) &&
        isOpTriviallyDead(Op))
      Op->erase();
  bool GrowsStack = false;
  for (Operation *Op : allOf<Operation *>(Region)) {
    GrowsStack |= isa<fir::AllocaOp>(Op) && Op->getNumOperands();
    if (Op == Region || Op->getNumRegions() || !Op->getNumResults() ||
        !llvm::all_of(Op->getOperands(), IsOutside))
      continue;
    auto Variable = dyn_cast<hlfir::DeclareOp>(Op);
    bool IsGlobal = Variable && globalOf(Variable);
    bool IsOwnScalar = Variable && Op->getParentOp() == Region &&
                       isScalar(Variable.getBase()) && isLocal(Variable) &&
                       Variable.getMemref().hasOneUse();
    if (IsOwnScalar)
      Op->setAttr(PrivateAttribute, UnitAttr::get(Op->getContext()));
    bool IsConstant =
        isMemoryEffectFree(Op) &&
        (!Op->getNumOperands() ||
         (isa<fir::ShapeOp, fir::ShapeShiftOp>(Op) &&
          llvm::any_of(Op->getUsers(), llvm::IsaPred<hlfir::DeclareOp>)) ||
         (isa<fir::ConvertOp, fir::CoordinateOp>(Op) &&
          isa_and_nonnull<fir::AddrOfOp>(
              referenceOf(Op->getResult(0)).Root
                  ? referenceOf(Op->getResult(0)).Root.getDefiningOp()
                  : nullptr)));
    if (IsGlobal || IsOwnScalar || IsConstant)
      Op->moveBefore(Region);
  }
  if (GrowsStack)
    return;
  for (auto Restore : allOf<LLVM::StackRestoreOp>(Region))
    Restore.erase();
  for (auto Save : allOf<LLVM::StackSaveOp>(Region))
    if (Save->use_empty())
      Save.erase();
}

} // namespace offloadcc::fortran
