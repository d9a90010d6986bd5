#include "Callees.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// This file's procedures that \p Code calls, directly or not.
llvm::SmallSetVector<func::FuncOp, 8> reachedBy(Builder &B, Operation *Code) {
  llvm::SmallSetVector<func::FuncOp, 8> Found;
  for (size_t Next = 0; Code;
       Code = Next < Found.size() ? func::FuncOp(Found[Next++]) : nullptr)
    for (fir::CallOp Call : allOf<fir::CallOp>(Code))
      if (auto Callee = B.lookup<func::FuncOp>(Call.getCalleeAttr());
          Callee && !Callee.isExternal())
        Found.insert(Callee);
  return Found;
}

/// The member of the host's record that \p V was taken from, or null.
fir::CoordinateOp memberOf(Value V) {
  while (Operation *Def = V.getDefiningOp()) {
    if (auto Member = dyn_cast<fir::CoordinateOp>(Def))
      return isa<BlockArgument>(Member.getRef()) ? Member : nullptr;
    if (!Def->getNumOperands())
      break;
    V = Def->getOperand(isa<arith::SelectOp>(Def));
  }
  return nullptr;
}

struct HostVariable {
  fir::CoordinateOp Member;
  bool IsWritten = false;
};

/// By their unique names.
llvm::MapVector<StringRef, HostVariable> hostVariablesOf(Builder &B,
                                                         fir::CallOp Call) {
  llvm::MapVector<StringRef, HostVariable> Found;
  for (func::FuncOp Callee : reachedBy(B, Call)) {
    if (!Callee.getNumArguments() ||
        Callee.getArgumentTypes().back() != Call.getArgs().back().getType())
      continue;
    VariableSet Written;
    for (const Access &Each : accessesIn(Callee))
      if (Each.Writes)
        Written.insert(originOf(Each.Address).Root);
    for (auto Variable : allOf<hlfir::DeclareOp>(Callee))
      if (fir::CoordinateOp Member = memberOf(Variable.getMemref());
          Member && Member.getRef() == Callee.getArguments().back() &&
          !Variable->use_empty()) {
        HostVariable &Known = Found[Variable.getUniqName()];
        Known.Member = Member;
        Known.IsWritten |= Written.contains(Variable.getBase());
      }
  }
  return Found;
}

/// \p Variable in the form \p Wanted.
Value lend(Builder &B, hlfir::DeclareOp Variable, Type Wanted) {
  hlfir::Entity Given(Variable.getBase());
  if (isa<fir::BoxCharType>(Wanted))
    return hlfir::genVariableBoxChar(B.Loc, B, Given);
  if (isa<fir::BaseBoxType>(Wanted)) {
    Value Box = B.describe(Given);
    // The callee reads an absent array's descriptor too.
    if (Value IsPresent = B.presenceOf(Given); IsPresent && Box == Given)
      return B.make<arith::SelectOp>(
          IsPresent, B.as(Wanted, Box),
          fir::factory::createUnallocatedBox(B, B.Loc, Wanted, {}));
    return B.as(Wanted, Box);
  }
  return B.as(Wanted, Variable.getOriginalBase());
}

/// Null unless \p Made is to a global that may change.
fir::GlobalOp globalIn(Builder &B, const Access &Made) {
  hlfir::DeclareOp Variable = originOf(Made.Address).variable();
  fir::AddrOfOp Address = Variable ? globalOf(Variable) : nullptr;
  auto Global =
      Address ? B.lookup<fir::GlobalOp>(Address.getSymbol()) : nullptr;
  if (!Global || Global.getConstant() || Global->hasAttr(DeclaredAttribute) ||
      hlfir::Entity(Variable.getBase()).isParameter() ||
      fir::NameUniquer::isSpecialSymbol(sourceName(Global.getSymName())) ||
      Global.getSymName().starts_with("_QQ"))
    return nullptr;
  return Global;
}

/// The device keeps its own copy of a procedure's saved variables.
bool isSavedIn(fir::GlobalOp Global, func::FuncOp Function) {
  auto Owners = fir::NameUniquer::deconstruct(Global.getSymName()).second.procs;
  return !Owners.empty() && Owners.back() == sourceName(Function.getName());
}

} // namespace

void passHostVariables(Builder &B, ComputeRegion &R) {
  auto Caller = R.Body->getParentOfType<func::FuncOp>();
  for (fir::CallOp Call : allOf<fir::CallOp>(R.Body)) {
    auto Callee = B.lookup<func::FuncOp>(Call.getCalleeAttr());
    if (!Callee || !Callee.getNumArguments() ||
        !Callee.getArgAttr(Callee.getNumArguments() - 1,
                           fir::getHostAssocAttrName()))
      continue;
    B.before(Call);
    Value Record = B.local(fir::unwrapRefType(Call.getArgs().back().getType()));
    for (auto [Name, Needed] : hostVariablesOf(B, Call))
      for (auto Own : Caller.getOps<hlfir::DeclareOp>()) {
        if (Own.getUniqName() != Name)
          continue;
        IRMapping Copies;
        Copies.map(Needed.Member.getRef(), Record);
        Value Member = B.recompute(Needed.Member, Copies,
                                   [](Operation *) { return true; });
        B.make<fir::StoreOp>(
             lend(B, Own, fir::dyn_cast_ptrEleTy(Member.getType())), Member)
            ->setAttr(LendsAttribute, B.getBoolAttr(Needed.IsWritten));
        break;
      }
    Call->setOperand(Call->getNumOperands() - 1, Record);
  }
}

void findCalleeGlobals(Builder &B, ComputeRegion &R) {
  for (func::FuncOp Callee : reachedBy(B, R.Body)) {
    validateDeviceCode(B, Callee);
    for (const Access &Each : accessesIn(Callee))
      if (fir::GlobalOp Global = globalIn(B, Each);
          Global && !isSavedIn(Global, Callee))
        R.CalleeGlobals[Global] |= Each.Writes;
  }
}

void validateDeviceCode(Builder &B, Operation *Code) {
  // As under -Msave, or for a local with an initial value.
  if (auto Function = dyn_cast<func::FuncOp>(Code)) {
    llvm::DenseSet<fir::GlobalOp> Reported;
    for (const Access &Each : accessesIn(Function))
      if (fir::GlobalOp Global = globalIn(B, Each);
          Global && Each.Writes && Each.IsExact &&
          isSavedIn(Global, Function) &&
          !Each.Ref.variable()->hasAttr(DeclaredAttribute) &&
          Reported.insert(Global).second)
        B.Job.Diags.warn(
            Warning::UndeclaredGlobal, B.placeOf(Each.Op),
            "'" + procedureOf(Function) + "' writes '" + Each.Ref.name() +
                "', which is saved, so all the device's threads share it",
            "remove its SAVE or its initial value, and do not use -Msave; "
            "or put it in 'declare create'");
  }
  Code->walk([&](Operation *Op) {
    if (isa<fir::DispatchOp, fir::SelectTypeOp>(Op))
      B.Job.Diags.error(B.placeOf(Op),
                        "device code cannot depend on an object's dynamic type",
                        "decide on the host, or make the binding "
                        "NON_OVERRIDABLE");
  });
}

void validateRoutineGlobals(Builder &B, func::FuncOp Routine) {
  llvm::DenseSet<fir::GlobalOp> Reported;
  for (const Access &Each : accessesIn(Routine))
    if (fir::GlobalOp Global = globalIn(B, Each);
        Global && !Global.getLinkName().value_or("").starts_with("internal") &&
        Reported.insert(Global).second) {
      std::string Name = nameOf(originOf(Each.Address).variable());
      B.Job.Diags.warn(Warning::UndeclaredGlobal, B.placeOf(Each.Op),
                       "the routine '" + procedureOf(Routine) + "' uses '" +
                           Name + "', of which the device has no copy",
                       "add '!$acc declare create(" + Name +
                           ")' where it is declared, and 'update device(" +
                           Name +
                           ")' after each change; or pass it as an "
                           "argument");
    }
}

} // namespace offloadcc::fortran
