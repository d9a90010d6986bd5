#include "ImplicitData.h"
#include "Items.h"
#include "offloadcc/abi.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

enum class Use { None, Reads, MayWrite, Writes };

/// A pointer or allocatable member.
struct Member {
  /// The address of its descriptor, in the region.
  Value Slot;
  Use How;
};

unsigned flagsFor(Use How) {
  // An argument may be a constant, which must not be written back.
  return OFFLOADCC_IMPLICIT | OFFLOADCC_IN |
         (How == Use::Writes     ? OFFLOADCC_OUT
          : How == Use::MayWrite ? OFFLOADCC_OUT | OFFLOADCC_CONSTANT
                                 : OFFLOADCC_UNWRITTEN);
}

bool isMemberSlot(Value Address) {
  auto Part = Address.getDefiningOp<hlfir::DesignateOp>();
  return Part && Part.getComponent() && fir::isBoxAddress(Part.getType());
}

class Collector {
public:
  Collector(Builder &B, ComputeRegion &R)
      : B(B), R(R), Accesses(accessesIn(R.Body)),
        Inside(Liveness().flowOf(R.Body, R.Body)) {}

  void run();

private:
  void note(const Access &Made);
  bool isFixed(Value V) const;
  void onHost(Value Address, function_ref<void(Value)> Emit);
  bool mustBePresent(Value Variable) const;
  void addVariable(Value Variable, Use How);
  void addMember(const Member &Each);
  void followInArray(hlfir::DesignateOp Slot);
  void followAll(Value Object);
  void addCalleeGlobal(fir::GlobalOp Global, bool IsWritten);
  void inform(unsigned Flags, StringRef Name);
  bool has(ClauseKind Kind) const;

  Builder &B;
  ComputeRegion &R;
  SmallVector<Access> Accesses;
  Flow Inside;
  llvm::MapVector<Value, Use> Variables;
  SmallVector<Member> Members;
  /// Objects that are given whole to procedures.
  SmallVector<Value> Passed;
};

/// The innermost `default` clause counts.
bool Collector::has(ClauseKind Kind) const {
  for (const Construct *Each = &R.Source; Each; Each = Each->Parent)
    if (Each->Written.find(ClauseKind::DefaultNone) ||
        Each->Written.find(ClauseKind::DefaultPresent))
      return Each->Written.find(Kind);
  return false;
}

void Collector::note(const Access &Made) {
  Value Root = Made.Ref.Root;
  if (!Made.Ref.variable() || !R.isOutside(Root) || isPrivate(Root) ||
      isScalar(Root) || hlfir::Entity(Root).isParameter() ||
      // The region points it elsewhere before it uses it.
      (fir::isBoxAddress(Root.getType()) && !Inside.Exposed.contains(Root)))
    return;
  SmallVector<Value> Slots;
  for (Operation *Step : Made.Ref.Steps)
    if (isMemberSlot(Step->getResult(0)))
      Slots.push_back(Step->getResult(0));
  Use How = !Made.Writes                    ? Use::Reads
            : Made.IsExact || Made.IsAtomic ? Use::Writes
                                            : Use::MayWrite;
  if (Made.IsDescriptor) {
    if (Slots.empty())
      return;
    Slots.pop_back();
  }
  auto Raise = [](Use &Known, Use New) { Known = std::max(Known, New); };
  Raise(Variables[Root], Slots.empty() ? How : Use::Reads);
  for (Value Slot : Slots) {
    auto *Known = llvm::find_if(
        Members, [&](const Member &Each) { return areSame(Each.Slot, Slot); });
    Raise(Known == Members.end() ? Members.emplace_back(Slot, Use::None).How
                                 : Known->How,
          Slot == Slots.back() ? How : Use::Reads);
  }
  if (Made.IsExact || Made.IsDescriptor)
    return;
  Value Object = Root;
  for (Operation *Step : Made.Ref.Steps)
    if (isa<hlfir::DesignateOp>(Step))
      Object = Step->getResult(0);
  if (llvm::none_of(Passed, [&](Value Each) { return areSame(Each, Object); }))
    Passed.push_back(Object);
}

/// Whether the host can work out \p V before the region.
bool Collector::isFixed(Value V) const {
  Operation *Def = V.getDefiningOp();
  if (!R.Body.getRegion().isAncestor(V.getParentRegion()))
    return true;
  if (auto Load = dyn_cast_or_null<fir::LoadOp>(Def)) {
    Reference Read = referenceOf(Load.getMemref());
    if (!Read.variable() || Inside.Written.contains(Read.Root) ||
        !(isa<fir::BaseBoxType>(Load.getType()) ||
          (Read.isWhole() && !hlfir::Entity(Read.Root).mayBeOptional())))
      return false;
  } else if (!Def || Def->getNumRegions() || isa<arith::DivSIOp>(Def) ||
             !(isa<hlfir::DesignateOp, hlfir::ParentComponentOp>(Def) ||
               isMemoryEffectFree(Def))) {
    return false;
  }
  return llvm::all_of(Def->getOperands(),
                      [&](Value Each) { return isFixed(Each); });
}

/// Evaluates \p Address, unless a pointer on the way to it is null.
void Collector::onHost(Value Address, function_ref<void(Value)> Emit) {
  OpBuilder::InsertionGuard Guard(B);
  IRMapping Copies;
  auto Copy = [&](Value V) {
    return B.recompute(V, Copies,
                       [&](Operation *Op) { return R.Body->isAncestor(Op); });
  };
  Reference Path = referenceOf(Address);
  B.enterIf(B.presenceOf(Path.Root));
  for (Operation *Step : Path.Steps)
    if (isa<fir::LoadOp>(Step))
      B.enterIf(B.genIsNotNullAddr(
          B.Loc, B.make<fir::BoxAddrOp>(Copy(Step->getResult(0)))));
  Emit(Copy(Address));
}

/// Old programs declare an argument as a(1) where they mean a(*).
bool Collector::mustBePresent(Value Variable) const {
  if (isAssumedSize(Variable))
    return true;
  auto Shape = dyn_cast<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(Variable.getType()));
  if (!Shape || Shape.getShape().empty() || Shape.getShape().back() != 1 ||
      !Variable.getDefiningOp<hlfir::DeclareOp>().getDummyScope())
    return false;
  return llvm::any_of(Accesses, [&](const Access &Each) {
    auto Part = Each.Ref.Root == Variable && !Each.Ref.Steps.empty()
                    ? dyn_cast<hlfir::DesignateOp>(Each.Ref.Steps.front())
                    : nullptr;
    auto Loop = Each.Op->getParentOfType<fir::DoLoopOp>();
    return Part && !Part.getIndices().empty() && Loop && indexOf(Loop) &&
           !fir::getIntIfConstant(Part.getIndices().back());
  });
}

void Collector::inform(unsigned Flags, StringRef Name) {
  B.Job.Diags.inform(
      procedureOf(R.Body), R.Source.Written.At.Line,
      Flags & OFFLOADCC_PRESENT
          ? fmt::format("Generating implicit present({})", Name.str())
          : fmt::format("Generating implicit {}({}) [if not already present]",
                        Flags & OFFLOADCC_OUT ? "copy" : "copyin", Name.str()));
}

void Collector::addVariable(Value Variable, Use How) {
  auto Declared = Variable.getDefiningOp<hlfir::DeclareOp>();
  std::string Name = nameOf(Declared);
  SmallVector<Listing> Listings = R.listingsOf(Variable, Name);
  auto InDeclare = Declared->getAttrOfType<BoolAttr>(DeclaredAttribute);
  bool IsListed = InDeclare || !Listings.empty();
  // A pointer may have had another target when an outer construct began.
  if (IsListed && (!fir::isBoxAddress(Variable.getType()) ||
                   (InDeclare && InDeclare.getValue()) ||
                   llvm::any_of(Listings, [&](const Listing &Each) {
                     return Each.Owner == &R.Source || Each.isSection() ||
                            Each.Listed->Kind == ClauseKind::DevicePtr ||
                            Each.Listed->Flags & OFFLOADCC_NO_CREATE;
                   })))
    return;

  // Programs often map an object's members, and leave the object implicit.
  bool IsParent = llvm::any_of(Accesses, [&](const Access &Each) {
    return Each.Ref.Root == Variable && Each.Ref.hasMember() &&
           (!R.listingsOf(Variable, Each.Ref.name()).empty() ||
            (hlfir::Entity(Variable).isScalar() &&
             llvm::any_of(Each.Ref.Steps, llvm::IsaPred<fir::LoadOp>)));
  });
  bool IsReduced = llvm::any_of(R.Reductions, [&](const Reduction &Each) {
    return Each.Variable == Variable;
  });
  if (has(ClauseKind::DefaultNone) && !IsListed && !IsParent && !IsReduced &&
      originOf(Variable).Root == Variable)
    B.Job.Diags.error(R.Source.Written.At,
                      "'" + Name +
                          "' is in no data clause, under default(none)",
                      "add 'copy(" + Name + ")' or 'present(" + Name + ")'");
  if (How == Use::MayWrite &&
      cast<fir::FortranVariableOpInterface>(*Declared).isIntentIn() &&
      !fir::isBoxAddress(Variable.getType()))
    How = Use::Reads;
  unsigned Flags =
      flagsFor(B.Job.Opts.Plain ? std::max(How, Use::MayWrite) : How);
  if (mustBePresent(Variable) ||
      (has(ClauseKind::DefaultPresent) && !IsParent && !IsReduced &&
       !fir::isa_trivial(
           hlfir::getFortranElementOrSequenceType(Variable.getType()))))
    Flags = OFFLOADCC_IMPLICIT | OFFLOADCC_PRESENT;
  else
    Flags |= OFFLOADCC_EXACT;
  if (!IsListed)
    inform(Flags, Name);
  addItem(B, Flags, Name, Variable);
}

/// For `cells(i)%data`, where only the last subscripts vary.
void Collector::followInArray(hlfir::DesignateOp Slot) {
  SmallVector<hlfir::DesignateOp> Path = {Slot};
  while (Path.back() && Path.back().getIndices().empty())
    Path.push_back(Path.back().getMemref().getDefiningOp<hlfir::DesignateOp>());
  hlfir::DesignateOp Element = Path.pop_back_val();
  if (!Element || Element.getComponent() || !isFixed(Element.getMemref()) ||
      hlfir::Entity(Element.getResult()).isPolymorphic())
    return;
  onHost(Element.getMemref(), [&](Value Array) {
    Value Box = B.describe(Array);
    IRMapping Copies;
    Copies.map(Value(Element),
               B.as(Element.getType(), B.make<fir::BoxAddrOp>(Box)));
    Value First = B.recompute(
        Slot, Copies, [&](Operation *Op) { return R.Body->isAncestor(Op); });
    B.call("offloadcc_fortran_follow",
           {B.text(referenceOf(Slot).name()), First, Box});
  });
}

void Collector::addMember(const Member &Each) {
  if (!isFixed(Each.Slot))
    return followInArray(Each.Slot.getDefiningOp<hlfir::DesignateOp>());
  Reference Path = referenceOf(Each.Slot);
  std::string Name = Path.name();
  SmallVector<Listing> Listings = R.listingsOf(Path.Root, Name);
  unsigned Flags = has(ClauseKind::DefaultPresent)
                       ? OFFLOADCC_IMPLICIT | OFFLOADCC_PRESENT
                       : flagsFor(Each.How);
  // An outer clause may be for the same member of another element.
  bool IsExcused = llvm::any_of(Listings, [&](const Listing &One) {
    return One.Owner == &R.Source ||
           One.Listed->Kind == ClauseKind::DevicePtr ||
           One.Listed->Flags & OFFLOADCC_NO_CREATE;
  });
  if (Listings.empty())
    inform(Flags, Name);
  onHost(Each.Slot, [&](Value Slot) {
    if (!IsExcused)
      addItem(B, Flags, Name, Slot);
    B.call("offloadcc_fortran_follow", {B.text(Name), Slot, B.noDescriptor()});
  });
}

/// A procedure may use any member of the object that it is given.
void Collector::followAll(Value Object) {
  auto Record = dyn_cast<fir::RecordType>(
      hlfir::getFortranElementOrSequenceType(Object.getType()));
  if (!Record || !isFixed(Object) || !fir::isRecordWithDescriptorMember(Record))
    return;
  std::string Name = referenceOf(Object).name();
  onHost(Object, [&](Value Found) {
    Value Address = B.make<fir::BoxAddrOp>(B.describe(Found));
    B.enterIf(B.genIsNotNullAddr(B.Loc, Address));
    for (const auto &[Field, Type] : Record.getTypeList())
      if (isa<fir::BaseBoxType>(Type))
        B.call("offloadcc_fortran_follow",
               {B.text(Name + "%" + Field),
                B.make<fir::CoordinateOp>(
                    B.getRefType(Type), B.as(B.getRefType(Record), Address),
                    Value(B.make<fir::FieldIndexOp>(
                        fir::FieldType::get(B.getContext()), Field, Record,
                        ValueRange()))),
                B.noDescriptor()});
  });
}

void Collector::addCalleeGlobal(fir::GlobalOp Global, bool IsWritten) {
  B.Job.Result.Globals.push_back(Global.getSymName().str());
  unsigned Flags = flagsFor(IsWritten ? Use::MayWrite : Use::Reads);
  std::string Name = nameOfGlobal(Global);
  inform(Flags, Name);
  if (!isa<fir::BaseBoxType>(Global.getType()))
    return addGlobalItem(B, Flags | OFFLOADCC_EXACT, Global);
  addGlobalItem(B, flagsFor(Use::Reads), Global);
  Value Slot = B.make<fir::AddrOfOp>(Global.resultType(), Global.getSymbol());
  addItem(B, Flags, Name, Slot);
  B.call("offloadcc_fortran_follow", {B.text(Name), Slot, B.noDescriptor()});
}

void Collector::run() {
  for (const Access &Each : Accesses)
    note(Each);
  for (auto [Variable, How] : Variables)
    addVariable(Variable, How);
  for (const Member &Each : Members)
    addMember(Each);
  for (Value Each : Passed)
    followAll(Each);
  for (auto [Global, IsWritten] : R.CalleeGlobals)
    addCalleeGlobal(Global, IsWritten);
}

} // namespace

void addImplicitItems(Builder &B, ComputeRegion &R) { Collector(B, R).run(); }

} // namespace offloadcc::fortran
