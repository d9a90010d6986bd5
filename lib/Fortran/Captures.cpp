#include "Captures.h"
#include "Privates.h"
#include "offloadcc/abi.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// A GPU gives every thread's stack room for the largest kernel.
constexpr int64_t MaxStackArray = 2048;
constexpr int64_t CacheLine = 64;

fir::FortranVariableOpInterface traitsOf(hlfir::DeclareOp Variable) {
  return cast<fir::FortranVariableOpInterface>(*Variable);
}

/// Whether \p V is the same wherever it is computed.
bool isConstant(Value V) {
  Operation *Def = V.getDefiningOp();
  if (auto Variable = dyn_cast_or_null<hlfir::DeclareOp>(Def))
    return traitsOf(Variable).isParameter() && globalOf(Variable);
  return Def && !Def->getNumRegions() && isMemoryEffectFree(Def) &&
         llvm::all_of(Def->getOperands(), isConstant);
}

Value offsetBy(Builder &B, Value Address, Value Bytes) {
  Type Array = fir::SequenceType::get({fir::SequenceType::getUnknownExtent()},
                                      B.getI8Type());
  return B.make<fir::CoordinateOp>(B.Pointer,
                                   B.as(B.getRefType(Array), Address), Bytes);
}

/// From the lowest byte of \p Data to its first element.
Value offsetOfFirst(Builder &B, Value Data) {
  return B.call("offloadcc_fortran_offset", {Data, Data}, B.Word);
}

} // namespace

Captures::Captures(Builder &B, ComputeRegion &R, const Launch &Planned,
                   Operation *OnHost, Operation *InEntry, Operation *InBody)
    : B(B), R(R), Planned(Planned), OnHost(OnHost), InEntry(InEntry),
      InBody(InBody), Entry(InEntry->getParentOfType<func::FuncOp>()),
      Body(InBody->getParentOfType<func::FuncOp>()), Accesses(accessesIn(Body)),
      Arguments{Entry.getArgument(0)} {
  B.setInsertionPoint(InBody);
  DummyScope = B.make<fir::DummyScopeOp>();
}

unsigned Captures::addSlot(function_ref<void()> Fill) {
  OpBuilder::InsertionGuard Guard(B);
  B.setInsertionPoint(OnHost);
  Fill();
  return SlotCount++;
}

Value Captures::slotAddress(unsigned Number) {
  return B.make<fir::CoordinateOp>(
      B.getRefType(B.Word), B.getFunction().getArgument(0), B.number(Number));
}

Value Captures::slot(unsigned Number, Type Type) {
  Value Address = slotAddress(Number);
  if (!fir::isa_ref_type(Type) &&
      B.sizeOf(Type) > int64_t{sizeof(offloadcc_arg)})
    Address =
        B.loadUnchecked(B.as(fir::LLVMPointerType::get(B.Pointer), Address));
  if (fir::isa_ref_type(Type))
    return B.as(Type, B.loadUnchecked(
                          B.as(fir::LLVMPointerType::get(B.Pointer), Address)));
  return B.loadUnchecked(B.as(B.getRefType(Type), Address));
}

/// Returns an integer of the host's as a word, before \p Before.
Value Captures::passWord(Value Host, Operation *Before) {
  unsigned Number = addSlot([&] { B.call("offloadcc_fortran_word", Host); });
  B.setInsertionPoint(Before);
  return slot(Number, B.Word);
}

bool Captures::isReduced(Value Variable) const {
  return llvm::any_of(Planned.Reductions, [&](const Reduction &Each) {
    return Each.Variable == Variable;
  });
}

bool Captures::isWritten(Value Variable) const {
  return llvm::any_of(Accesses, [&](const Access &Each) {
    return Each.Ref.Root == Variable && Each.Writes;
  });
}

/// Dummy arguments may overlap only if they are targets.
bool Captures::mayBeAliasedHere(hlfir::DeclareOp Variable) const {
  if (Variable->hasAttr(PrivateAttribute))
    return false;
  Reference Origin = originOf(Variable.getBase());
  fir::AddrOfOp Global =
      Origin.variable() ? globalOf(Origin.variable()) : nullptr;
  if (!Origin.variable() || mayBeAliased(Origin.variable()) ||
      (Global &&
       (R.CalleeGlobals.contains(B.lookup<fir::GlobalOp>(Global.getSymbol())) ||
        Variable->hasAttr(DeclaredAttribute)) &&
       !allOf<fir::CallOp>(Body).empty() &&
       llvm::any_of(allOf<fir::CallOp>(Body),
                    [](fir::CallOp Call) {
                      return !calleeName(Call).starts_with("offloadcc_");
                    })) ||
      llvm::any_of(Origin.Steps, [](Operation *Step) {
        return fir::isPointerType(Step->getResult(0).getType());
      }))
    return true;
  // Of ASSOCIATE names, only those of different members are surely apart.
  std::string Path = Origin.name() + "%";
  return llvm::any_of(Used, [&](Value Each) {
    auto Other = Each.getDefiningOp<hlfir::DeclareOp>();
    if (!Other || Other == Variable)
      return false;
    Reference Second = originOf(Other.getBase());
    std::string OtherPath = Second.name() + "%";
    return Second.Root == Origin.Root &&
           (StringRef(Path).starts_with(OtherPath) ||
            StringRef(OtherPath).starts_with(Path));
  });
}

/// Returns the body's storage for it, or the entry's if \p IsArgument is set.
Value Captures::importScalar(hlfir::DeclareOp Variable, bool &IsArgument) {
  Value Host = Variable.getBase();
  Type Element = fir::unwrapRefType(Host.getType());
  auto Capture = [&](offloadcc_capture_kind Kind) {
    return addSlot([&] {
      B.call("offloadcc_fortran_capture",
             {B.number(Kind), B.text(nameOf(Variable)), Host,
              B.number(*B.sizeOf(Element))});
    });
  };
  if ((IsArgument = Planned.InPlace.contains(Host))) {
    unsigned Number = Capture(isWritten(Host) || R.SharedScalars.contains(Host)
                                  ? OFFLOADCC_BY_OBJECT
                                  : OFFLOADCC_BY_READ);
    B.setInsertionPoint(InEntry);
    return slot(Number, B.Pointer);
  }
  B.setInsertionPoint(InBody);
  Value Storage = B.local(Element);
  if (Planned.Scalars.Exposed.contains(Host) && !isReduced(Host)) {
    bool IsHosts = isPrivate(Host) || traitsOf(Variable).isParameter();
    B.storeUnchecked(
        slot(Capture(IsHosts ? OFFLOADCC_BY_VALUE : OFFLOADCC_BY_CURRENT_VALUE),
             Element),
        Storage);
  }
  B.setInsertionPoint(OnHost);
  Value IsPresent = B.presenceOf(Host);
  B.setInsertionPoint(InBody);
  if (!IsPresent)
    return Storage;
  return B.make<arith::SelectOp>(
      B.compare(arith::CmpIPredicate::ne, passWord(IsPresent, InBody),
                B.number(0)),
      Storage, B.make<fir::AbsentOp>(Storage.getType()));
}

Value Captures::sharedAddress(Value Variable, Value Data) {
  Operation *Declared = Variable.getDefiningOp();
  std::string Name = nameOf(Variable);
  SmallVector<Listing> Listings = R.listingsOf(Variable, Name);
  auto InDeclare = Declared->getAttrOfType<BoolAttr>(DeclaredAttribute);
  bool IsOnDevice = (InDeclare && InDeclare.getValue()) ||
                    llvm::any_of(Listings, [](const Listing &Each) {
                      return Each.Listed->Kind == ClauseKind::DevicePtr;
                    });
  bool IsSection = Listings.size() == 1 && Listings.front().isSection();
  unsigned Number = addSlot([&] {
    Value Writes = B.number(isWritten(Variable));
    if (IsOnDevice)
      B.call("offloadcc_fortran_word",
             B.as(B.Word, B.call("offloadcc_fortran_base", Data, B.Pointer)));
    else if (IsSection)
      B.call(
          "offloadcc_fortran_section",
          {B.text(Name), B.text(Listings.front().Written->Text), Data, Writes});
    else
      B.call("offloadcc_fortran_object", {B.text(Name), Data, Writes});
  });
  B.setInsertionPoint(InEntry);
  Value Address = slot(Number, B.Pointer);
  if (IsOnDevice || IsSection || hlfir::Entity(Variable).isSimplyContiguous())
    return Address;
  B.setInsertionPoint(OnHost);
  Value Offset = passWord(offsetOfFirst(B, Data), InEntry);
  return offsetBy(B, Address, Offset);
}

/// The copy has the layout of the original, gaps and all.
Value Captures::privateAddress(Value Variable, Value Data, bool &IsOnHeap) {
  bool IsFirst = Variable.getDefiningOp()->hasAttr(FirstPrivateAttribute);
  Type Stored = fir::unwrapRefType(
      Variable.getDefiningOp<hlfir::DeclareOp>().getMemref().getType());
  std::optional<int64_t> Fixed =
      isa<fir::BaseBoxType>(Stored) ? std::nullopt : B.sizeOf(Stored);
  IsOnHeap = fir::isAllocatableType(Stored) &&
             llvm::any_of(Accesses, [&](const Access &Each) {
               auto Assign = dyn_cast<hlfir::AssignOp>(Each.Op);
               return Each.Ref.Root == Variable && Each.IsDescriptor &&
                      (Each.Writes || (Assign && Assign.getRealloc()));
             });

  B.setInsertionPoint(OnHost);
  Value HostSize = B.call("offloadcc_fortran_span", Data, B.Word);
  Value Lowest = B.call("offloadcc_fortran_lowest", Data, B.Pointer);
  Value Exists = B.genIsNotNullAddr(B.Loc, Lowest);
  Value HostOffset = offsetOfFirst(B, Data);
  auto Capture = [&](offloadcc_capture_kind Kind, Value Size) {
    unsigned Number = addSlot([&] {
      B.call("offloadcc_fortran_capture",
             {B.number(Kind), B.text(nameOf(Variable)), Lowest, Size});
    });
    B.setInsertionPoint(InEntry);
    return slot(Number, B.Pointer);
  };
  auto Rounded = [&](Value Size) -> Value {
    return B.make<arith::AndIOp>(
        B.make<arith::AddIOp>(Size, B.number(CacheLine)), B.number(-CacheLine));
  };
  Value HostRounded = Rounded(HostSize);
  Value Initial = IsFirst ? Capture(OFFLOADCC_BY_COPY, HostSize) : Value();
  Value Size = passWord(HostSize, InEntry), Storage;
  Value IsThere = B.compare(arith::CmpIPredicate::ne, passWord(Exists, InEntry),
                            B.number(0));
  if (Initial && !isWritten(Variable)) {
    Storage = std::exchange(Initial, {});
  } else if (IsOnHeap) {
    Storage = B.call(
        "offloadcc_fortran_allocate",
        Value(B.make<arith::SelectOp>(IsThere, Size, B.number(-1))), B.Pointer);
  } else if (Fixed && *Fixed <= MaxStackArray) {
    Storage = B.as(B.Pointer, B.local(Stored));
  } else {
    Value Buffer = Capture(OFFLOADCC_BY_SCRATCH, HostRounded);
    Storage = B.call("offloadcc_fortran_own_part", {Buffer, Rounded(Size)},
                     B.Pointer);
    InScratch.push_back(Variable);
  }
  if (Fixed &&
      !traitsOf(Variable.getDefiningOp<hlfir::DeclareOp>()).isOptional()) {
    if (Initial)
      B.call("offloadcc_fortran_copy", {Storage, Initial, B.number(*Fixed)});
    return Storage;
  }
  if (Initial)
    B.call("offloadcc_fortran_copy", {Storage, Initial, Size});
  return B.make<arith::SelectOp>(
      IsThere, offsetBy(B, Storage, passWord(HostOffset, InEntry)), B.null());
}

/// Returns the entry's storage for it. \p Data is null for one with no target.
Value Captures::rebuildDescriptor(hlfir::DeclareOp Variable, Value Data,
                                  Value Base) {
  Type Box = fir::unwrapRefType(Variable.getMemref().getType());
  Type Element = hlfir::getFortranElementType(Box);
  unsigned Rank = fir::getBoxRank(Box), First = SlotCount;
  B.setInsertionPoint(InEntry);
  Value Storage = B.local(Box);
  B.storeUnchecked(fir::factory::createUnallocatedBox(B, B.Loc, Box, {}),
                   Storage);
  if (!Data)
    return Storage;
  addSlot([&] { B.call("offloadcc_fortran_shape", {Data, B.number(Rank)}); });
  SlotCount += 3 * Rank;
  B.call(
      "offloadcc_fortran_describe",
      {Storage, Base, slotAddress(First), B.number(Rank),
       B.number(fir::hasDynamicSize(Element) || fir::isPolymorphicType(Box))});
  if (Rank && hlfir::Entity(Variable.getBase()).isSimplyContiguous())
    B.call("offloadcc_fortran_make_dense", Storage);
  else if (Rank)
    Strided.push_back(Storage);
  return Storage;
}

/// Returns the entry's argument for it.
Value Captures::importAggregate(hlfir::DeclareOp Variable) {
  Value Host = Variable.getBase();
  Type Passed = Variable.getMemref().getType();
  bool IsPointer = fir::isBoxAddress(Passed);
  B.setInsertionPoint(OnHost);
  // Its own descriptor may be undefined.
  if (IsPointer && !Planned.Scalars.Exposed.contains(Host) &&
      !traitsOf(Variable).isOptional())
    return rebuildDescriptor(Variable, {}, {});

  Value Data = B.describe(Host), IsPresent = B.presenceOf(Host);
  bool IsOnHeap = false;
  Value Base = isPrivate(Host) || isReduced(Host)
                   ? privateAddress(Host, Data, IsOnHeap)
                   : sharedAddress(Host, Data);
  if (!IsPointer && !isa<fir::BaseBoxType>(Passed))
    return Base;
  Value Storage = rebuildDescriptor(Variable, Data, Base);
  if (IsOnHeap)
    OnHeap.push_back(Storage);
  if (IsPresent)
    IsPresent = B.compare(arith::CmpIPredicate::ne,
                          passWord(IsPresent, InEntry), B.number(0));
  if (!IsPointer)
    Loaded[Arguments.size()] = {Storage, IsPresent};
  else if (IsPresent)
    return B.make<arith::SelectOp>(IsPresent, Storage,
                                   B.make<fir::AbsentOp>(Storage.getType()));
  return Storage;
}

void Captures::importVariable(hlfir::DeclareOp Variable) {
  for (Value Each : Variable.getTypeparams())
    import(Each);
  if (Variable.getShape())
    import(Variable.getShape());
  Type Passed = Variable.getMemref().getType();
  bool IsArgument = true;
  Value Storage = isScalar(Variable.getBase())
                      ? importScalar(Variable, IsArgument)
                      : importAggregate(Variable);
  fir::FortranVariableFlagsEnum Flags =
      Variable.getFortranAttrs().value_or(fir::FortranVariableFlagsEnum::None);
  using enum fir::FortranVariableFlagsEnum;
  Flags = fir::bitEnumClear(Flags, host_assoc | internal_assoc | value |
                                       intent_in | intent_out | intent_inout);
  if (IsArgument) {
    B.setInsertionPoint(InEntry);
    Arguments.push_back(
        Loaded.contains(Arguments.size())
            ? Storage
            : B.createConvertWithVolatileCast(B.Loc, Passed, Storage));
    unsigned Number = Body.getNumArguments();
    std::ignore = Body.insertArgument(Number, Passed, {}, B.Loc);
    Storage = Body.getArgument(Number);
    if (!bitEnumContainsAny(Flags, pointer) && mayBeAliasedHere(Variable)) {
      Flags = Flags | target;
      Body.setArgAttr(Number, fir::getTargetAttrName(), B.getUnitAttr());
    }
  }

  B.setInsertionPoint(InBody);
  Storage = B.createConvertWithVolatileCast(B.Loc, Passed, Storage);
  auto Copy = cast<hlfir::DeclareOp>(B.clone(*Variable, Copies));
  Copy.getMemrefMutable().set(Storage);
  Copy.getStorageMutable().clear();
  Copy.setStorageOffset(0);
  Copy.removeDummyArgNoAttr();
  Copy.getDummyScopeMutable().clear();
  Copy->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  if (IsArgument)
    Copy.getDummyScopeMutable().assign(DummyScope);
  else
    Copy->setAttr(PrivateAttribute, B.getUnitAttr());
  Copy.setFortranAttrs(Flags);
  if (Flags == None)
    Copy.removeFortranAttrsAttr();
  Copy.setUniqNameAttr(
      B.getStringAttr("_QF" + Body.getName() + "E" + nameOf(Variable)));
}

Value Captures::import(Value Host) {
  if (Value Known = Copies.lookupOrNull(Host))
    return Known;
  Operation *Def = Host.getDefiningOp();
  auto Variable = dyn_cast_or_null<hlfir::DeclareOp>(Def);
  Type Given = Host.getType();
  if (isConstant(Host) ||
      isa_and_nonnull<fir::AllocaOp, fir::ShapeOp, fir::ShapeShiftOp,
                      fir::ShiftOp>(Def)) {
    for (Value Each : Def->getOperands())
      import(Each);
    B.setInsertionPoint(InBody);
    B.clone(*Def, Copies);
  } else if (Variable && !traitsOf(Variable).isCrayPointee() &&
             !hlfir::Entity(Variable.getBase()).isAssumedRank() &&
             !isa<fir::BoxProcType>(fir::unwrapRefType(Given))) {
    importVariable(Variable);
  } else if (Given.isIntOrIndex()) {
    Value Word = passWord(Host, InBody);
    Copies.map(Host, Given.isInteger(1) ? B.compare(arith::CmpIPredicate::ne,
                                                    Word, B.number(0))
                                        : B.as(Given, Word));
  } else if (fir::isa_trivial(Given)) {
    unsigned Number = addSlot([&] {
      Value Storage = B.local(Given);
      B.storeUnchecked(Host, Storage);
      B.call("offloadcc_fortran_capture",
             {B.number(OFFLOADCC_BY_VALUE), B.text(""), Storage,
              B.number(*B.sizeOf(Given))});
    });
    B.setInsertionPoint(InBody);
    Copies.map(Host, slot(Number, Given));
  } else {
    B.Job.Diags.error(
        R.Source.Written.At,
        Variable ? "a compute construct cannot use '" + nameOf(Variable) +
                       "', which is a procedure pointer, a Cray pointee or of "
                       "assumed rank"
                 : "a compute construct cannot call a dummy procedure");
    B.setInsertionPoint(InBody);
    Copies.map(Host, Value(B.make<fir::UndefOp>(Given)));
  }
  return Copies.lookup(Host);
}

void Captures::importAll() {
  Body.walk([&](Operation *Op) {
    for (Value Each : Op->getOperands())
      if (!Body.getBody().isAncestor(Each.getParentRegion()))
        Used.insert(Each);
  });
  for (Value Each : Used)
    Each.replaceUsesWithIf(import(Each), [&](OpOperand &Use) {
      return Body->isAncestor(Use.getOwner());
    });
  for (Value &Each : InScratch)
    Each = import(Each);
}

void Captures::finishEntry() {
  B.setInsertionPoint(InEntry);
  auto CallBody = [&] {
    SmallVector<Value> Passed = Arguments;
    for (auto [Number, Each] : llvm::enumerate(Passed)) {
      auto [Storage, IsPresent] = Loaded.lookup(Number);
      if (Storage)
        Each = B.loadUnchecked(Storage);
      if (IsPresent)
        Each = B.make<arith::SelectOp>(IsPresent, Each,
                                       B.make<fir::AbsentOp>(Each.getType()));
    }
    B.make<fir::CallOp>(Body, Passed);
  };
  // Most arrays have no gaps, and get a copy of the body that knows it.
  if (Strided.empty() || Planned.Nests.empty() || !B.Job.OptLevel) {
    CallBody();
  } else {
    Value AllDense = B.number(1);
    for (Value Each : Strided)
      AllDense = B.make<arith::AndIOp>(
          AllDense, B.call("offloadcc_fortran_is_dense", Each, B.Word));
    B.genIfThenElse(B.Loc,
                    B.compare(arith::CmpIPredicate::ne, AllDense, B.number(0)))
        .genThen([&] {
          for (Value Each : Strided)
            B.call("offloadcc_fortran_make_dense", Each);
          CallBody();
        })
        .genElse(CallBody)
        .end();
  }
  for (Value Each : OnHeap)
    B.call("offloadcc_fortran_free", Each);
}

} // namespace offloadcc::fortran
