#include "Declarations.h"
#include "Callees.h"
#include "Items.h"
#include "offloadcc/abi.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// On an allocatable or a pointer whose data the device allocates too.
constexpr StringLiteral MirroredAttribute = "offloadcc.mirrored";
/// On a routine: the symbol that the device calls in its place.
constexpr StringLiteral BoundAttribute = "offloadcc.bound";
/// On the ALLOCATE of a pointer, which is told from a pointer assignment by it.
constexpr StringLiteral AllocatesAttribute = "offloadcc.allocates";

std::optional<acc::DataClause> takeClause(Operation *Op) {
  auto Found = dyn_cast_or_null<acc::DeclareAttr>(
      Op->removeAttr(acc::getDeclareAttrName()));
  return Found ? std::optional(Found.getDataClause().getValue()) : std::nullopt;
}

unsigned flagsOf(acc::DataClause Clause) {
  using enum acc::DataClause;
  return Clause == acc_copy ? OFFLOADCC_IN | OFFLOADCC_OUT
         : Clause == acc_copyin || Clause == acc_copyin_readonly ? OFFLOADCC_IN
         : Clause == acc_copyout                                 ? OFFLOADCC_OUT
         : Clause == acc_present ? OFFLOADCC_PRESENT
                                 : 0;
}

void beginPlain(Builder &B, const Place &At) {
  B.call("offloadcc_fortran_begin",
         {B.site(At), B.number(B.Job.Opts.Managed ? OFFLOADCC_MANAGED : 0),
          B.number(OFFLOADCC_NO_QUEUE)});
}

void lowerRoutines(Builder &B) {
  for (auto Routine : allOf<acc::RoutineOp>(B.Module)) {
    if (auto Function = B.lookup<func::FuncOp>(Routine.getFuncName())) {
      Function->setAttr(RoutineAttribute, B.getBoolAttr(Routine.hasGang()));
      B.Job.Result.Routines.push_back(Function.getName().str());
      if (auto Bound = Routine.getBindNameValue()) {
        auto *Symbol = std::get_if<SymbolRefAttr>(&*Bound);
        Function->setAttr(BoundAttribute, Symbol
                                              ? Symbol->getLeafReference()
                                              : std::get<StringAttr>(*Bound));
      }
    }
    B.eraseSymbol(Routine);
  }
  for (auto Function : B.Module.getOps<func::FuncOp>())
    Function->removeAttr(acc::getRoutineInfoAttrName());
}

/// The file that defines a global makes it present.
void lowerGlobals(Builder &B) {
  DenseMap<Operation *, Place> Defined;
  for (auto Constructor : allOf<acc::GlobalConstructorOp>(B.Module))
    for (auto Address : allOf<fir::AddrOfOp>(Constructor))
      Defined[B.lookup<fir::GlobalOp>(Address.getSymbol())] =
          B.placeOf(Constructor);
  for (Operation &Op : llvm::make_early_inc_range(*B.Module.getBody()))
    if (auto Function = dyn_cast<func::FuncOp>(Op);
        isa<acc::GlobalConstructorOp, acc::GlobalDestructorOp>(Op) ||
        (Function && Function.getName().contains("_acc_declare_")))
      B.eraseSymbol(&Op);

  for (auto Global : llvm::to_vector(B.Module.getOps<fir::GlobalOp>())) {
    std::optional<acc::DataClause> Clause = takeClause(Global);
    if (auto Used = B.Job.Declared.find(Global.getSymName());
        !Clause && Used != B.Job.Declared.end())
      Clause = Used->second ? acc::DataClause::acc_declare_link
                            : acc::DataClause::acc_create;
    if (!Clause || Global.getConstant())
      continue;
    bool IsLink = Clause == acc::DataClause::acc_declare_link;
    bool IsDescriptor = isa<fir::BaseBoxType>(Global.getType());
    Global->setAttr(DeclaredAttribute, B.getBoolAttr(!IsLink));
    B.Job.Result.Globals.push_back(Global.getSymName().str());
    if (!Defined.contains(Global) || (IsLink && !IsDescriptor))
      continue;
    B.Loc = Global.getLoc();
    func::FuncOp Start = B.addFunction(
        fmt::format("offloadcc_declare_{}", B.Job.Result.Constructors.size()),
        {});
    B.Job.Result.Constructors.push_back(Start.getName().str());
    B.setInsertionPointToStart(Start.addEntryBlock());
    beginPlain(B, Defined[Global]);
    addGlobalItem(B, flagsOf(*Clause), Global);
    B.call("offloadcc_fortran_declare", {});
    B.make<func::ReturnOp>();
  }
}

void markVariables(Builder &B) {
  for (auto Variable : allOf<hlfir::DeclareOp>(B.Module)) {
    std::optional<acc::DataClause> Clause = takeClause(Variable);
    fir::AddrOfOp Address = globalOf(Variable);
    auto Global =
        Address ? B.lookup<fir::GlobalOp>(Address.getSymbol()) : nullptr;
    auto IsResident =
        Global ? Global->getAttrOfType<BoolAttr>(DeclaredAttribute) : nullptr;
    if (!Clause && !(IsResident && IsResident.getValue()))
      continue;
    bool IsOnDevice = Clause == acc::DataClause::acc_deviceptr;
    Variable->setAttr(DeclaredAttribute, B.getBoolAttr(IsOnDevice));
    if (fir::isBoxAddress(Variable.getBase().getType()) && !IsOnDevice &&
        !Variable.getDummyScope())
      Variable->setAttr(MirroredAttribute, B.getUnitAttr());
  }
  B.Module.walk([&](Operation *Op) {
    Op->removeAttr(acc::getDeclareAttrName());
    if (auto Action = dyn_cast_or_null<acc::DeclareActionAttr>(
            Op->removeAttr(acc::getDeclareActionAttrName()));
        Action && Action.getPostAlloc())
      Op->setAttr(AllocatesAttribute, B.getUnitAttr());
  });
}

/// flang gives a section's bounds from 0.
void addDeclaredItem(Builder &B, Operation *Entry) {
  Value Variable = acc::getVar(Entry);
  acc::DataClause Clause = *acc::getDataClause(Entry);
  hlfir::DeclareOp Root = referenceOf(Variable).variable();
  if (Clause == acc::DataClause::acc_deviceptr ||
      (Root && Root->hasAttr(MirroredAttribute)))
    return;
  Value IsPresent = Root ? B.presenceOf(Root.getBase()) : Value();
  B.when(IsPresent, [&] {
    Value Data = B.describe(Variable);
    for (auto [Number, Each] : llvm::enumerate(acc::getBounds(Entry))) {
      auto Range = Each.getDefiningOp<acc::DataBoundsOp>();
      Type Index = B.getIndexType();
      Value Lower =
          B.make<fir::BoxDimsOp>(Index, Index, Index, Data, B.index(Number))
              .getLowerBound();
      auto Subscript = [&](Value Offset) -> Value {
        return B.make<arith::AddIOp>(Lower, B.as(Index, Offset));
      };
      B.call("offloadcc_fortran_subscript",
             {Subscript(Range.getLowerbound()),
              Subscript(Range.getUpperbound()), B.number(1)});
    }
    addItem(B, flagsOf(Clause), acc::getVarName(Entry).value_or(""),
            fir::isBoxAddress(Variable.getType()) ? Variable : Data);
  });
}

void lowerEntry(Builder &B, acc::DeclareEnterOp Enter) {
  B.before(Enter);
  auto Function = Enter->getParentOfType<func::FuncOp>();
  Place At = B.placeOf(Enter);
  SmallVector<Operation *> Saved, Others;
  for (Value Each : Enter.getDataClauseOperands()) {
    Operation *Entry = Each.getDefiningOp();
    hlfir::DeclareOp Root = referenceOf(acc::getVar(Entry)).variable();
    bool Stays = Root && globalOf(Root) &&
                 !(flagsOf(*acc::getDataClause(Entry)) & ~OFFLOADCC_IN);
    (Stays ? Saved : Others).push_back(Entry);
  }
  // A saved variable keeps its device copy between calls.
  if (!Saved.empty()) {
    beginPlain(B, At);
    for (Operation *Each : Saved)
      addDeclaredItem(B, Each);
    B.call("offloadcc_fortran_enter_data", {});
  }
  beginPlain(B, At);
  for (Operation *Each : Others)
    addDeclaredItem(B, Each);
  Value Handle = B.call("offloadcc_fortran_begin_data", {}, B.Pointer);
  SmallVector<Operation *> Ends(Enter->getUsers());
  if (Ends.empty())
    llvm::append_range(Ends, allOf<func::ReturnOp>(Function));
  for (Operation *Each : Ends) {
    B.before(Each);
    B.call("offloadcc_fortran_end_data", Handle);
  }
}

void mirrorAllocations(Builder &B, func::FuncOp Function) {
  auto Announce = [&](StringRef Hook, Operation *Op,
                      hlfir::DeclareOp Variable) {
    B.call(Hook, {B.site(B.placeOf(Op)), B.text(nameOf(Variable)),
                  Variable.getBase()});
  };
  for (auto Free : allOf<fir::FreeMemOp>(Function))
    if (Reference Freed = referenceOf(Free.getHeapref());
        Freed.variable() && Freed.variable()->hasAttr(MirroredAttribute) &&
        !Freed.hasMember()) {
      B.before(Free);
      Announce("offloadcc_fortran_deallocating", Free, Freed.variable());
    }
  for (const Access &Made : accessesIn(Function)) {
    hlfir::DeclareOp Variable = Made.Ref.variable();
    if (!Variable || !Variable->hasAttr(MirroredAttribute) ||
        !Made.IsDescriptor || !Made.Ref.isWhole() ||
        Made.Op->hasAttr(GeneratedAttribute))
      continue;
    auto Call = dyn_cast<fir::CallOp>(Made.Op);
    auto Assign = dyn_cast<hlfir::AssignOp>(Made.Op);
    StringRef Callee = calleeName(Made.Op);
    if (Callee.starts_with("_FortranA") && Callee.contains("Deallocate")) {
      B.before(Call);
      Announce("offloadcc_fortran_deallocating", Call, Variable);
    }
    bool MayChange =
        fir::isPointerType(fir::unwrapRefType(Made.Address.getType()))
            ? Made.Op->hasAttr(AllocatesAttribute)
        : Call ? !Callee.starts_with("offloadcc_") &&
                     (!Callee.starts_with("_FortranA") ||
                      Callee.ends_with("llocate") ||
                      Callee.ends_with("AllocateSource") ||
                      Callee.contains("MoveAlloc"))
               : Made.Writes || (Assign && Assign.getRealloc());
    if (MayChange) {
      B.after(Made.Op);
      Announce("offloadcc_fortran_allocated", Made.Op, Variable);
    }
  }
}

void callBound(Builder &B, fir::CallOp Call, func::FuncOp Callee,
               StringAttr Bound) {
  B.before(Call);
  auto Target = B.Module.lookupSymbol<func::FuncOp>(Bound);
  if (!Target)
    Target = B.createFunction(B.Loc, Bound, Callee.getFunctionType());
  Value OnDevice =
      B.compare(arith::CmpIPredicate::ne,
                B.call("offloadcc_fortran_on_device", {}, B.Word), B.number(0));
  auto Choice = B.make<fir::IfOp>(Call.getResultTypes(), OnDevice,
                                  /*withElseRegion=*/true);
  for (Region &Branch : Choice->getRegions()) {
    B.setInsertionPointToStart(&Branch.front());
    auto Copy = cast<fir::CallOp>(B.clone(*Call));
    if (&Branch == &Choice.getThenRegion()) {
      Copy.setCalleeAttr(SymbolRefAttr::get(Target));
      for (auto [Each, Wanted] :
           llvm::zip(Copy->getOpOperands(), Target.getArgumentTypes())) {
        B.setInsertionPoint(Copy);
        Each.set(B.as(Wanted, Each.get()));
      }
    }
    B.setInsertionPointAfter(Copy);
    if (Copy.getNumResults())
      B.make<fir::ResultOp>(Copy.getResults());
  }
  Call.replaceAllUsesWith(Choice.getResults());
  Call.erase();
}

/// These routines need a pointer's own descriptor, where flang passes a copy.
void passOwnDescriptor(Builder &B, fir::CallOp Call, StringRef Name) {
  Reference Given = referenceOf(Call.getArgs().front());
  auto Load =
      llvm::find_if(llvm::reverse(Given.Steps), llvm::IsaPred<fir::LoadOp>);
  if (Load == Given.Steps.rend())
    return B.Job.Diags.error(B.placeOf(Call),
                             "the argument of '" + Name.drop_back(2) +
                                 "' must be a pointer or an allocatable");
  B.before(Call);
  B.call(Name.starts_with("acc_attach") ? "offloadcc_fortran_attach"
         : Name.contains("finalize")    ? "offloadcc_fortran_detach_finalize"
                                        : "offloadcc_fortran_detach",
         {(*Load)->getOperand(0), Call.getArgs()[1]});
  Call.erase();
}

} // namespace

void lowerDeclarations(Builder &B) {
  lowerRoutines(B);
  lowerGlobals(B);
  markVariables(B);
  for (auto Enter : allOf<acc::DeclareEnterOp>(B.Module))
    lowerEntry(B, Enter);
  SmallVector<Operation *> Left = allOf<Operation *>(B.Module);
  for (Operation *Op : llvm::reverse(Left))
    if (isa_and_nonnull<acc::OpenACCDialect>(Op->getDialect())) {
      Op->dropAllUses();
      Op->erase();
    }
  for (auto Function : B.Module.getOps<func::FuncOp>())
    if (Function->hasAttr(RoutineAttribute) && !Function.isExternal()) {
      validateDeviceCode(B, Function);
      validateRoutineGlobals(B, Function);
    }
}

void finishDeclarations(Builder &B) {
  for (auto Function : llvm::to_vector(B.Module.getOps<func::FuncOp>()))
    if (llvm::any_of(allOf<hlfir::DeclareOp>(Function), [](Operation *Op) {
          return Op->hasAttr(MirroredAttribute);
        }))
      mirrorAllocations(B, Function);
  for (fir::CallOp Call : allOf<fir::CallOp>(B.Module)) {
    auto Callee = B.lookup<func::FuncOp>(Call.getCalleeAttr());
    if (!Callee)
      continue;
    StringRef Name = Callee.getName();
    if (auto Bound = Callee->getAttrOfType<StringAttr>(BoundAttribute))
      callBound(B, Call, Callee, Bound);
    else if ((Name.starts_with("acc_attach") ||
              Name.starts_with("acc_detach")) &&
             Name.ends_with("_f"))
      passOwnDescriptor(B, Call, Name);
  }
}

} // namespace offloadcc::fortran
