#include "Accesses.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

bool isAddress(Type Given) {
  return fir::isa_ref_type(Given) ||
         isa<fir::BaseBoxType, fir::BoxCharType, LLVM::LLVMPointerType>(Given);
}

/// The address that \p V is a view of, or null.
Value sourceOf(Value V) {
  Operation *Op = V.getDefiningOp();
  if (isa_and_nonnull<hlfir::DesignateOp, hlfir::ParentComponentOp,
                      hlfir::CopyInOp, fir::ConvertOp, fir::VolatileCastOp,
                      fir::EmboxOp, fir::ReboxOp, fir::BoxAddrOp,
                      fir::EmboxCharOp, fir::UnboxCharOp, fir::CoordinateOp,
                      fir::ArrayCoorOp>(Op) ||
      (isa_and_nonnull<fir::LoadOp>(Op) && isa<fir::BaseBoxType>(V.getType())))
    if (isAddress(Op->getOperand(0).getType()) && isAddress(V.getType()))
      return Op->getOperand(0);
  return {};
}

bool isInRegion(Operation *Op) {
  while (Op && !Op->hasAttr(RegionAttribute))
    Op = Op->getParentOp();
  return Op;
}

Reference trace(Value V, bool PassesAllNames) {
  SmallVector<Operation *, 4> Steps;
  for (; Value Source = sourceOf(V); V = Source)
    Steps.push_back(V.getDefiningOp());
  Reference Found;
  Operation *Def = V.getDefiningOp();
  if (auto Variable = dyn_cast_or_null<hlfir::DeclareOp>(Def)) {
    if (!Variable->hasAttr(PrivateAttribute) &&
        (PassesAllNames || isInRegion(Variable)))
      Found = trace(Variable.getMemref(), PassesAllNames);
    if (Found.variable())
      Found.Steps.push_back(Variable);
    else
      Found = {Variable.getBase()};
  } else if (isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp, hlfir::AssociateOp,
                             fir::AddrOfOp, fir::AbsentOp, fir::ZeroOp>(Def)) {
    Found.Root = Def->getResult(0);
  }
  llvm::append_range(Found.Steps, llvm::reverse(Steps));
  return Found;
}

fir::FortranVariableOpInterface attributesOf(hlfir::DeclareOp Variable) {
  return cast<fir::FortranVariableOpInterface>(*Variable);
}

func::FuncOp calleeOf(fir::CallOp Call) {
  return Call.getCallee() ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                                Call, *Call.getCallee())
                          : nullptr;
}

bool isPure(fir::CallOp Call) {
  auto Flags = Call.getProcedureAttrs();
  return Flags &&
         fir::bitEnumContainsAll(*Flags, fir::FortranProcedureFlagsEnum::pure);
}

constexpr StringLiteral ReadOnlyAttribute = "offloadcc.read_only";

bool onlyReads(fir::CallOp Call, unsigned Position) {
  auto Known = Call->getAttrOfType<DenseBoolArrayAttr>(ReadOnlyAttribute);
  return calleeName(Call).starts_with("_FortranAioOutput") ||
         (isPure(Call) && Call.getNumResults()) ||
         (Known && Position < Known.size() && Known[Position]);
}

/// Adds to \p Known the arguments that \p Function is seen not to write.
/// Returns whether there were any.
bool addUnwritten(func::FuncOp Function, std::vector<bool> &Known) {
  DenseSet<Value> Written;
  for (const Access &Each : accessesIn(Function)) {
    if (!Each.Writes)
      continue;
    if (!Each.Ref.Root)
      return false;
    Written.insert(originOf(Each.Address).Root);
  }
  Known.resize(Function.getNumArguments());
  bool HasNew = false;
  for (BlockArgument Each : Function.getArguments()) {
    auto Dummy = Each.hasOneUse()
                     ? dyn_cast<hlfir::DeclareOp>(*Each.user_begin())
                     : nullptr;
    if (Known[Each.getArgNumber()] || !Dummy ||
        Written.contains(Dummy.getBase()) || mayBeAliased(Dummy) ||
        attributesOf(Dummy).isPointer() ||
        !fir::isa_trivial(attributesOf(Dummy).getElementType()))
      continue;
    Known[Each.getArgNumber()] = HasNew = true;
  }
  return HasNew;
}

bool onlyReadsOperands(Operation *Op) {
  return isa<hlfir::AsExprOp, hlfir::SumOp, hlfir::ProductOp, hlfir::MaxvalOp,
             hlfir::MinvalOp, hlfir::MaxlocOp, hlfir::MinlocOp, hlfir::CountOp,
             hlfir::AnyOp, hlfir::AllOp, hlfir::DotProductOp, hlfir::MatmulOp,
             hlfir::MatmulTransposeOp, hlfir::TransposeOp, hlfir::CShiftOp,
             hlfir::EOShiftOp, hlfir::ReshapeOp, hlfir::ConcatOp,
             hlfir::SetLengthOp, hlfir::CmpCharOp, hlfir::CharTrimOp,
             hlfir::IndexOp, hlfir::CharExtremumOp, hlfir::CopyInOp>(Op);
}

bool touchesNoData(Operation *Op) {
  // As in ALLOCATED and ASSOCIATED.
  if (isa<fir::ConvertOp>(Op) &&
      llvm::all_of(Op->getUsers(), llvm::IsaPred<arith::CmpIOp>))
    return true;
  return isa<hlfir::DeclareOp, hlfir::EndAssociateOp, fir::FreeMemOp,
             fir::BoxDimsOp, fir::BoxEleSizeOp, fir::BoxRankOp,
             fir::IsPresentOp, fir::IsContiguousBoxOp, LLVM::StackRestoreOp>(
             Op) ||
         Op->hasAttr(AssertionAttribute) ||
         (Op->getNumResults() && !isa<fir::LoadOp, hlfir::CopyInOp>(Op) &&
          sourceOf(Op->getResult(0)));
}

} // namespace

bool Reference::isWhole() const {
  return llvm::all_of(Steps, [](Operation *Step) {
    return isa<fir::ConvertOp, fir::VolatileCastOp, fir::EmboxOp,
               fir::BoxAddrOp, hlfir::DeclareOp>(Step);
  });
}

bool Reference::hasMember() const {
  return llvm::any_of(Steps, [](Operation *Step) {
    auto Part = dyn_cast<hlfir::DesignateOp>(Step);
    return Part && Part.getComponent();
  });
}

std::string Reference::name() const {
  if (!variable())
    return "";
  std::string Path = nameOf(variable());
  for (Operation *Step : Steps)
    if (auto Part = dyn_cast<hlfir::DesignateOp>(Step);
        Part && Part.getComponent())
      Path += "%" + Part.getComponent()->str();
  return Path;
}

Reference referenceOf(Value Address) { return trace(Address, false); }

Reference originOf(Value Address) { return trace(Address, true); }

bool areSame(Value A, Value B) {
  if (A == B)
    return true;
  Operation *Left = A.getDefiningOp(), *Right = B.getDefiningOp();
  if (isa_and_nonnull<hlfir::DeclareOp>(Left))
    return Left == Right;
  return Left && Right && A.getType() == B.getType() &&
         Left->getName() == Right->getName() && !Left->getNumRegions() &&
         cast<OpResult>(A).getResultNumber() ==
             cast<OpResult>(B).getResultNumber() &&
         (isa<fir::LoadOp>(Left) || isMemoryEffectFree(Left)) &&
         Left->getPropertiesAsAttribute() ==
             Right->getPropertiesAsAttribute() &&
         llvm::equal(Left->getOperands(), Right->getOperands(), areSame);
}

Value withoutConversions(Value V) {
  while (auto Step = V.getDefiningOp<fir::ConvertOp>())
    V = Step.getValue();
  return V;
}

std::string nameOf(hlfir::DeclareOp Variable) {
  return sourceName(Variable.getUniqName());
}

bool isScalar(Value Variable) {
  return fir::isa_ref_type(Variable.getType()) &&
         fir::isa_trivial(fir::unwrapRefType(Variable.getType()));
}

bool mayBeAliased(hlfir::DeclareOp Variable) {
  return attributesOf(Variable).isTarget() ||
         isa<fir::PointerType>(Variable.getMemref().getType()) ||
         fir::isa_volatile_type(Variable.getBase().getType());
}

bool isLocal(hlfir::DeclareOp Variable) {
  return Variable->hasAttr(PrivateAttribute) ||
         (Variable.getMemref().getDefiningOp<fir::AllocaOp>() &&
          !mayBeAliased(Variable) &&
          !attributesOf(Variable).isCapturedInInternalProcedure());
}

fir::AddrOfOp globalOf(hlfir::DeclareOp Variable) {
  Value Storage = referenceOf(Variable.getMemref()).Root;
  return Storage && !Variable->hasAttr(PrivateAttribute)
             ? Storage.getDefiningOp<fir::AddrOfOp>()
             : nullptr;
}

void addAccessesOf(Operation *Op, SmallVector<Access> &Found) {
  enum : unsigned { Read = 1, Write = 2, Exact = 4, Escape = 8, Atomic = 16 };
  auto Add = [&](Value Address, unsigned How) {
    if (!isAddress(Address.getType()))
      return;
    Access New{Op, Address, referenceOf(Address)};
    New.Reads = How & Read;
    New.Writes = How & Write;
    New.IsExact = How & Exact;
    New.Escapes = How & Escape;
    New.IsAtomic = How & Atomic;
    New.IsDescriptor = fir::isBoxAddress(Address.getType());
    Found.push_back(New);
  };
  // What is given a descriptor's address reaches the data too.
  auto Lend = [&](Value Address, unsigned How, bool MayAssociate) {
    Add(Address, How);
    if (!fir::isBoxAddress(Address.getType()))
      return;
    Found.back().IsDescriptor = false;
    Add(Address, MayAssociate ? How : Read);
  };

  if (auto Load = dyn_cast<fir::LoadOp>(Op)) {
    Add(Load.getMemref(), Read | Exact);
  } else if (auto Lends = Op->getAttrOfType<BoolAttr>(LendsAttribute)) {
    Lend(Op->getOperand(0), Lends.getValue() ? Read | Write : Read, false);
  } else if (auto Store = dyn_cast<fir::StoreOp>(Op)) {
    Add(Store.getValue(), Read | Write | Escape);
    Add(Store.getMemref(), Write | Exact);
  } else if (auto Assign = dyn_cast<hlfir::AssignOp>(Op)) {
    Add(Assign.getRhs(), Read | Exact);
    Lend(Assign.getLhs(), Write | Exact, false);
  } else if (isa<LLVM::LoadOp>(Op)) {
    Add(Op->getOperand(0), Read | Atomic);
  } else if (isa<LLVM::StoreOp, LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(Op)) {
    Add(Op->getOperand(isa<LLVM::StoreOp>(Op)), Read | Write | Atomic);
  } else if (touchesNoData(Op)) {
    return;
  } else if (auto Call = dyn_cast<fir::CallOp>(Op)) {
    StringRef Name = calleeName(Call);
    bool Associates = Name.starts_with("_FortranAAllocatable") ||
                      Name.starts_with("_FortranAMoveAlloc") ||
                      (Name.starts_with("_FortranAPointer") &&
                       !Name.contains("IsAssociated"));
    for (auto [Position, Each] : llvm::enumerate(Call.getArgs()))
      if (isAddress(Each.getType()))
        Lend(Each, onlyReads(Call, Position) ? Read : Read | Write, Associates);
  } else {
    for (Value Each : Op->getOperands())
      Add(Each, onlyReadsOperands(Op)       ? Read
                : isa<hlfir::CopyOutOp>(Op) ? Read | Write
                                            : Read | Write | Escape);
  }
}

SmallVector<Access> accessesIn(Operation *First, Operation *Last) {
  SmallVector<Access> Found;
  for (Operation &Outer : rangeOf(First, Last))
    Outer.walk<WalkOrder::PreOrder>(
        [&](Operation *Op) { addAccessesOf(Op, Found); });
  return Found;
}

void markReadOnlyArguments(Builder &B) {
  // Each round sees through one more level of calls.
  constexpr int MaxRounds = 4;
  llvm::StringMap<std::vector<bool>> &Known = B.Job.ReadOnlyArguments;
  SmallVector<fir::CallOp> Calls = allOf<fir::CallOp>(B.Module);
  for (int Round = 0;; ++Round) {
    for (fir::CallOp Call : Calls)
      if (auto Found = Known.find(calleeName(Call)); Found != Known.end())
        Call->setAttr(ReadOnlyAttribute,
                      B.getDenseBoolArrayAttr(SmallVector<bool>(
                          Found->second.begin(), Found->second.end())));
    bool HasNew = false;
    for (auto Function : B.Module.getOps<func::FuncOp>())
      if (!Function.isExternal() && Round < MaxRounds)
        HasNew |= addUnwritten(Function, Known[Function.getName()]);
    if (!HasNew)
      return;
  }
}

Effects otherEffectsOf(Operation *Op) {
  if (isa<fir::UnreachableOp, fir::DispatchOp>(Op))
    return Effects::Anything;
  auto Call = dyn_cast<fir::CallOp>(Op);
  if (!Call) {
    StringRef Dialect = Op->getName().getDialectNamespace();
    return llvm::is_contained({"fir", "hlfir", "arith", "math", "complex", "cf",
                               "scf", "llvm"},
                              Dialect)
               ? Effects::None
               : Effects::Anything;
  }
  if (Op->hasAttr(AssertionAttribute))
    return Effects::None;
  if (isPure(Call))
    return Effects::ReadsGlobals;
  // flang calls the C library, or its own, for some numerical intrinsics.
  auto IsNumber = [](Type Each) { return fir::isa_trivial(Each); };
  StringRef Name = calleeName(Call);
  bool IsNumerical =
      !Name.starts_with("_Q") && Call.getNumResults() &&
      llvm::all_of(Call.getResultTypes(), IsNumber) && Call.getNumOperands() &&
      llvm::all_of(Call.getOperandTypes(), IsNumber) && calleeOf(Call) &&
      calleeOf(Call)->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName());
  return IsNumerical ? Effects::None : Effects::Anything;
}

} // namespace offloadcc::fortran
