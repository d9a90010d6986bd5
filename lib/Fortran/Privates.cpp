#include "Privates.h"
#include "Accumulation.h"
#include "Dependence.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

Value privatiseScalar(Builder &B, ComputeRegion &R, Value Variable,
                      bool IsFirst) {
  Value Copy = addPrivateScalar(
      B, R.Body, fir::unwrapRefType(Variable.getType()), nameOf(Variable));
  B.before(R.Body);
  Value IsPresent = B.presenceOf(Variable);
  if (IsFirst)
    B.when(IsPresent,
           [&] { B.storeUnchecked(B.loadUnchecked(Variable), Copy); });
  auto Declared = Copy.getDefiningOp<hlfir::DeclareOp>();
  for (Value Each : Declared.getResults())
    Each.setType(Variable.getType());
  B.before(Declared);
  Value Storage = B.createConvertWithVolatileCast(B.Loc, Variable.getType(),
                                                  Declared.getMemref());
  auto Flags = fir::isa_volatile_type(Variable.getType())
                   ? fir::FortranVariableFlagsEnum::fortran_volatile
                   : fir::FortranVariableFlagsEnum::None;
  if (IsPresent) {
    Storage = B.make<arith::SelectOp>(B.presenceOf(Variable), Storage,
                                      B.make<fir::AbsentOp>(Storage.getType()));
    Flags = Flags | fir::FortranVariableFlagsEnum::optional;
  }
  Declared.getMemrefMutable().set(Storage);
  if (Flags != fir::FortranVariableFlagsEnum::None)
    Declared.setFortranAttrs(Flags);
  return Copy;
}

/// Outside a compute construct, the code makes the copy for itself.
Value privatiseInPlace(Builder &B, ComputeRegion &R, Value Variable) {
  auto Original = Variable.getDefiningOp<hlfir::DeclareOp>();
  if (isLocal(Original))
    return Variable;
  if (fir::isBoxAddress(Variable.getType()) ||
      hlfir::Entity(Variable).isPolymorphic()) {
    B.Job.Diags.error(R.Source.Written.At,
                      "'" + nameOf(Original) +
                          "' is a pointer or an allocatable that other threads "
                          "share, so it cannot be private in a routine",
                      "declare a local array in the routine");
    return Variable;
  }
  B.before(R.Body);
  auto [Temporary, MustFree] =
      hlfir::createTempFromMold(B.Loc, B, hlfir::Entity(Variable));
  Value Storage = hlfir::genVariableRawAddress(B.Loc, B, Temporary);
  Value Memory = isa<fir::BaseBoxType>(Original.getMemref().getType())
                     ? B.describe(Temporary)
                     : Storage;
  Memory = B.as(Original.getMemref().getType(), Memory);
  auto Copy = cast<hlfir::DeclareOp>(B.clone(*Original));
  Copy.getMemrefMutable().set(Memory);
  Copy.getDummyScopeMutable().clear();
  Copy.getStorageMutable().clear();
  Copy.removeDummyArgNoAttr();
  Copy->setAttr(PrivateAttribute, B.getUnitAttr());
  B.after(R.Body);
  if (MustFree)
    B.make<fir::FreeMemOp>(B.as(
        fir::HeapType::get(fir::unwrapRefType(Storage.getType())), Storage));
  return Copy.getBase();
}

/// Whether the host can evaluate \p Address, of a clause, before the region.
bool isFixed(ComputeRegion &R, const OperandCode &Code, Value Address,
             const VariableSet &Written) {
  Operation *Def = Address.getDefiningOp();
  if (!Def || Def->getBlock() != &Code.Steps)
    return Def && R.isOutside(Address);
  if (auto Load = dyn_cast<fir::LoadOp>(Def)) {
    Reference Read = referenceOf(Load.getMemref());
    if (!Read.variable() || Written.contains(Read.Root) ||
        !(Read.isWhole() || isa<fir::BaseBoxType>(Load.getType())))
      return false;
  } else if (!isa<hlfir::DesignateOp>(Def) && !isMemoryEffectFree(Def)) {
    return false;
  }
  return llvm::all_of(Def->getOperands(), [&](Value Each) {
    return isFixed(R, Code, Each, Written);
  });
}

Value nameAddress(Builder &B, ComputeRegion &R, const OperandCode &Code,
                  hlfir::DesignateOp Part) {
  for (auto [Address, Variable] : R.Named)
    if (areSame(Address, Part))
      return Variable;
  B.before(R.Body);
  IRMapping Copies;
  hlfir::Entity Address(B.recompute(Part, Copies, [&](Operation *Op) {
    return Op->getBlock() == &Code.Steps;
  }));
  Value Variable =
      hlfir::genDeclare(
          B.Loc, B, hlfir::translateToExtendedValue(B.Loc, B, Address).first,
          "_QFE" + referenceOf(Part).name(), Part.getFortranAttrsAttr())
          .getBase();
  R.Named.emplace_back(Part, Variable);
  return Variable;
}

/// The scalars whose sums a `parallel` region returns though no clause on it
/// lists them.
VariableSet findReduced(ComputeRegion &R, ArrayRef<Access> Accesses) {
  VariableSet Found;
  for (const Reduction &Each : R.Reductions)
    Found.insert(Each.Variable);
  for (const auto &[Loop, Facts] : R.Loops) {
    for (const Reduction &Each : Facts.Reductions)
      Found.insert(Each.Variable);
    if (Facts.IsIndependent && R.is(DirectiveKind::Parallel))
      for (Value Each : Liveness().flowOf(Loop, Loop).Written)
        if (findAccumulation(Each, Accesses))
          Found.insert(Each);
  }
  return Found;
}

} // namespace

Value addPrivateScalar(Builder &B, scf::ExecuteRegionOp Region, Type Type,
                       StringRef Name) {
  OpBuilder::InsertionGuard Guard(B);
  B.setInsertionPoint(Region);
  auto New = B.make<hlfir::DeclareOp>(B.local(Type), ("_QFE" + Name).str());
  New->setAttr(PrivateAttribute, B.getUnitAttr());
  return New.getBase();
}

Value privatise(Builder &B, ComputeRegion &R, Value Variable, Operation *Scope,
                bool IsFirst) {
  if (!R.isOutside(Variable))
    return Variable;
  Value Copy;
  if (isScalar(Variable)) {
    Copy = privatiseScalar(B, R, Variable, IsFirst);
  } else if (R.is(DirectiveKind::Loop)) {
    Copy = privatiseInPlace(B, R, Variable);
  } else {
    if (hlfir::Entity(Variable).isAssumedRank() || isAssumedSize(Variable) ||
        fir::isRecordWithAllocatableMember(
            hlfir::getFortranElementType(Variable.getType())))
      B.Job.Diags.error(B.placeOf(Scope),
                        "'" + nameOf(Variable) +
                            "' cannot be private, as its size is not known or "
                            "it has an allocatable member",
                        "use an array of explicit shape, or list the members");
    B.before(R.Body);
    Operation *Second = B.clone(*Variable.getDefiningOp());
    Second->setDiscardableAttrs(ArrayRef<NamedAttribute>());
    Second->setAttr(PrivateAttribute, B.getUnitAttr());
    if (IsFirst)
      Second->setAttr(FirstPrivateAttribute, B.getUnitAttr());
    Copy = Second->getResult(0);
  }
  if (Copy != Variable)
    R.replace(Variable, Copy, Scope);
  return Copy;
}

Value variableOf(Builder &B, ComputeRegion &R, const OperandCode &Code,
                 Operation *Scope, bool NamesElements) {
  bool IsElement = NamesElements && hlfir::Entity(Code.Entity).isScalar();
  Value Address = IsElement ? Code.Entity : wholeOf(Code.Entity);
  if (auto Load = Address.getDefiningOp<fir::LoadOp>())
    Address = Load.getMemref();
  if (auto Variable = Address.getDefiningOp<hlfir::DeclareOp>())
    return referenceOf(Address).Root == Variable.getBase() ? Variable.getBase()
                                                           : Value();
  auto Part = Address.getDefiningOp<hlfir::DesignateOp>();
  if (!Part || (!Part.getIndices().empty() && !IsElement) ||
      !isFixed(R, Code, Part, Liveness().flowOf(R.Body, R.Body).Written))
    return {};

  Value Variable = nameAddress(B, R, Code, Part);
  for (auto Use : allOf<hlfir::DesignateOp>(Scope)) {
    if (areSame(Use, Part)) {
      B.before(Use);
      Use.replaceAllUsesWith(B.as(Use.getType(), Variable));
      Use.erase();
    } else if (Part.getComponent() && Part.getIndices().empty() &&
               Use.getComponent() == Part.getComponent() &&
               areSame(Use.getMemref(), Part.getMemref())) {
      // One operation takes both the member and its elements.
      Use.getMemrefMutable().set(Variable);
      Use.removeComponentAttr();
      Use.getComponentShapeMutable().clear();
    }
  }
  // Another way to write it would miss the name.
  Reference Wanted = referenceOf(Part);
  bool IsMissed = llvm::any_of(accessesIn(Scope), [&](const Access &Each) {
    return Each.Ref.Root == Wanted.Root && !Each.IsDescriptor && Each.Writes &&
           StringRef(Wanted.name()).starts_with(Each.Ref.name());
  });
  return IsMissed && Part.getIndices().empty() ? Value() : Variable;
}

void privatiseRegion(Builder &B, ComputeRegion &R) {
  const Directive &Written = R.Source.Written;
  for (const Clause &Listed : Written.Clauses) {
    bool IsFirst = Listed.Kind == ClauseKind::FirstPrivate;
    if (!IsFirst && (Listed.Kind != ClauseKind::Private || Written.isLoop()))
      continue;
    for (const Operand &Each : Listed.Operands) {
      const OperandCode &Code = R.Source.codeOf(Each);
      if (Code.isConstant())
        continue;
      Value Variable = variableOf(B, R, Code, R.Body, /*NamesElements=*/false);
      if (!Variable)
        B.Job.Diags.error(Each.At, "'" + Each.Text + "' cannot be private here",
                          "copy it to a variable, and list that");
      else
        privatise(B, R, Variable, R.Body, IsFirst || isScalar(Variable));
    }
  }

  SmallVector<Access> Accesses = accessesIn(R.Body);
  VariableSet Indices, Scalars;
  for (fir::DoLoopOp Loop : allOf<fir::DoLoopOp>(R.Body))
    if (Value Index = indexOf(Loop))
      Indices.insert(Index);
  // Through a pointer, an EQUIVALENCE or an ASSOCIATE.
  auto HasSecondName = [&](const Access &Made) {
    Value Root = Made.Ref.Root;
    if (originOf(Root).Root == Root &&
        !(mayBeAliased(Made.Ref.variable()) &&
          (R.is(DirectiveKind::Kernels) || R.is(DirectiveKind::Loop) ||
           R.isListed(Root))))
      return false;
    return llvm::any_of(Accesses, [&](const Access &Other) {
      return Other.Ref.Root != Root && (Made.Writes || Other.Writes) &&
             mayOverlap(Made, Other);
    });
  };
  for (const Access &Each : Accesses) {
    hlfir::DeclareOp Variable = Each.Ref.variable();
    if (!Variable || !isScalar(Each.Ref.Root) || !R.isOutside(Each.Ref.Root) ||
        isPrivate(Each.Ref.Root) || hlfir::Entity(Each.Ref.Root).isParameter())
      continue;
    fir::AddrOfOp Global = globalOf(Variable);
    if (Each.IsAtomic || Each.Escapes || HasSecondName(Each) ||
        (Global &&
         R.CalleeGlobals.contains(B.lookup<fir::GlobalOp>(Global.getSymbol()))))
      R.SharedScalars.insert(Each.Ref.Root);
    Scalars.insert(Each.Ref.Root);
  }
  VariableSet Reduced = findReduced(R, Accesses);
  VariableSet Exposed = Liveness().flowOf(R.Body, R.Body).Exposed;
  for (Value Each : Scalars)
    if (Indices.contains(Each)
            ? !Exposed.contains(Each) || !R.isListed(Each)
            : !R.is(DirectiveKind::Kernels) && !R.is(DirectiveKind::Loop) &&
                  !R.isListed(Each) && !Reduced.contains(Each))
      if (!R.is(DirectiveKind::Loop) ||
          !isLocal(Each.getDefiningOp<hlfir::DeclareOp>()))
        privatise(B, R, Each, R.Body, Exposed.contains(Each));
}

} // namespace offloadcc::fortran
