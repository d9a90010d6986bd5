#include "ComputeRegion.h"
#include "offloadcc/abi.h"

using namespace mlir;

namespace offloadcc::fortran {

const LoopFacts &ComputeRegion::factsOf(Operation *Loop) const {
  static const LoopFacts None;
  const auto *Found = Loops.find(Loop);
  return Found == Loops.end() ? None : Found->second;
}

static bool names(const Listing &Given, Value Variable, StringRef Path) {
  if (Given.Written->isCommonBlock()) {
    fir::AddrOfOp Storage =
        globalOf(Variable.getDefiningOp<hlfir::DeclareOp>());
    return Storage && Storage.getSymbol().getLeafReference() ==
                          commonBlockSymbol(*Given.Written);
  }
  Reference Listed = referenceOf(Given.code().Entity);
  return Listed.Root == Variable && Listed.name() == Path;
}

SmallVector<Listing> ComputeRegion::listingsOf(Value Variable,
                                               StringRef Path) const {
  SmallVector<Listing> Found;
  for (const Construct *Owner = &Source; Owner && Found.empty();
       Owner = Owner->Parent)
    for (const Clause &Listed : Owner->Written.Clauses)
      if (Listed.Kind == ClauseKind::DevicePtr ||
          (Listed.Kind == ClauseKind::Data &&
           !(Listed.Flags & OFFLOADCC_ATTACH)))
        for (const Operand &Each : Listed.Operands)
          if (names({Owner, &Listed, &Each}, Variable, Path))
            Found.push_back({Owner, &Listed, &Each});
  return Found;
}

bool ComputeRegion::isListed(Value Scalar) const {
  auto Variable = Scalar.getDefiningOp<hlfir::DeclareOp>();
  return !isPrivate(Scalar) &&
         (Variable->hasAttr(DeclaredAttribute) ||
          SharedScalars.contains(Scalar) || originOf(Scalar).Root != Scalar ||
          !listingsOf(Scalar, nameOf(Variable)).empty());
}

void ComputeRegion::replace(Value Old, Value New, Operation *Scope) {
  for (auto [From, To] : llvm::zip(Old.getDefiningOp()->getResults(),
                                   New.getDefiningOp()->getResults()))
    From.replaceUsesWithIf(To, [&](OpOperand &Use) {
      return Scope->isProperAncestor(Use.getOwner());
    });
  for (auto &[Loop, Facts] : Loops) {
    if (!Scope->isProperAncestor(Loop))
      continue;
    if (Facts.Privates.remove(Old))
      Facts.Privates.insert(New);
    for (Reduction &Each : Facts.Reductions)
      if (Each.Variable == Old)
        Each.Variable = New;
  }
}

bool callsGangRoutine(const Builder &B, Operation *Op) {
  return llvm::any_of(allOf<fir::CallOp>(Op), [&](fir::CallOp Call) {
    auto Callee = B.lookup<func::FuncOp>(Call.getCalleeAttr());
    auto IsGang =
        Callee ? Callee->getAttrOfType<BoolAttr>(RoutineAttribute) : nullptr;
    return IsGang && IsGang.getValue();
  });
}

} // namespace offloadcc::fortran
