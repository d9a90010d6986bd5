#include "Locals.h"
#include "Accesses.h"

using namespace mlir;

namespace offloadcc::fortran {

/// Whether \p Call may give its argument a dynamic reference.
static bool entersData(fir::CallOp Call) {
  StringRef Name = calleeName(Call);
  if (Name.starts_with("acc_"))
    return Name.contains("copyin") || Name.contains("create");
  return Call->hasAttr(EntersAttribute);
}

void zeroUnsetScalars(Builder &B, func::FuncOp Function) {
  llvm::MapVector<Value, Operation *> FirstRead;
  DenseSet<Value> MayBeSet;
  for (const Access &Each : accessesIn(Function)) {
    Reference Origin = originOf(Each.Address);
    if (!Origin.variable() || !isScalar(Origin.Root) ||
        !isLocal(Origin.variable()))
      continue;
    if (Each.Writes || !Each.IsExact)
      MayBeSet.insert(Origin.Root);
    else
      FirstRead.insert({Origin.Root, Each.Op});
  }
  for (auto [Variable, Read] : FirstRead) {
    auto Declared = Variable.getDefiningOp<hlfir::DeclareOp>();
    // An argument with VALUE is stored before it is declared.
    if (MayBeSet.contains(Variable) || !Declared.getMemref().hasOneUse() ||
        Declared->getParentOp() != Function ||
        nameOf(Declared) == procedureOf(Function))
      continue;
    B.Job.Diags.warn(
        Warning::Uninitialized, B.placeOf(Read),
        "'" + nameOf(Declared) + "' is read, but is never set",
        "it is zero here, and may be anything with another compiler");
    B.after(Declared);
    B.storeUnchecked(fir::factory::createZeroValue(
                         B, B.Loc, fir::unwrapRefType(Variable.getType())),
                     Variable);
  }
}

void unmapLocalsOnReturn(Builder &B, func::FuncOp Function) {
  llvm::SmallSetVector<Value, 4> Entered;
  for (fir::CallOp Call : allOf<fir::CallOp>(Function))
    if (entersData(Call))
      for (Value Each : Call.getArgs()) {
        Reference Given = originOf(Each);
        hlfir::DeclareOp Variable = Given.variable();
        if (Variable && Variable->getBlock() == &Function.front() &&
            Variable.getMemref().getDefiningOp<fir::AllocaOp>() &&
            isa<fir::BaseBoxType>(Each.getType()) &&
            !fir::isBoxAddress(Given.Root.getType()))
          Entered.insert(Given.Root);
      }
  for (auto Return : allOf<func::ReturnOp>(Function)) {
    B.before(Return);
    for (Value Each : Entered)
      B.call("offloadcc_fortran_forget",
             {B.site(B.placeOf(Return)), B.describe(Each)});
  }
}

} // namespace offloadcc::fortran
