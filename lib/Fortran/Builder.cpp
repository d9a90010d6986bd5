#include "Builder.h"
#include "flang/Optimizer/Support/DataLayout.h"
#include "offloadcc/abi.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace offloadcc::fortran {

Builder::Builder(ModuleOp Module, Compilation &Job)
    : fir::FirOpBuilder(Module, fir::getKindMapping(Module)), Module(Module),
      Job(Job), Loc(Module.getLoc()), Word(getI64Type()),
      Pointer(getRefType(getI8Type())), Symbols(Module) {}

Value Builder::text(StringRef Text) {
  fir::GlobalOp &Global = Texts[Text];
  if (!Global) {
    std::string Bytes = Text.str() + '\0';
    Global = createGlobalConstant(
        Loc, fir::CharacterType::get(getContext(), 1, Bytes.size()),
        fmt::format("offloadcc_text_{}", Texts.size()),
        [&](fir::FirOpBuilder &Inside) {
          fir::HasValueOp::create(Inside, Loc,
                                  Inside.createStringLitOp(Loc, Bytes));
        },
        createInternalLinkage());
  }
  return as(Pointer,
            make<fir::AddrOfOp>(Global.resultType(), Global.getSymbol()));
}

Value Builder::site(const Place &At) {
  std::string Procedure = procedureOf(getFunction());
  Type Int = getI32Type();
  Type Fields = getTupleType({Int, Int, Pointer, Pointer});
  fir::GlobalOp Global = createGlobalConstant(
      Loc, Fields, fmt::format("offloadcc_site_{}", SiteCount++),
      [&](fir::FirOpBuilder &) {
        Value Record = make<fir::UndefOp>(Fields);
        Value Values[] = {
            createIntegerConstant(Loc, Int, OFFLOADCC_ABI_VERSION),
            createIntegerConstant(Loc, Int, At.Line), text(At.File),
            text(Procedure)};
        for (auto [Number, Field] : llvm::enumerate(Values))
          Record = make<fir::InsertValueOp>(Fields, Record, Field,
                                            getArrayAttr(getIndexAttr(Number)));
        make<fir::HasValueOp>(Record);
      },
      createInternalLinkage());
  return make<fir::AddrOfOp>(Global.resultType(), Global.getSymbol());
}

Value Builder::loadUnchecked(Value Address) {
  auto Load = make<fir::LoadOp>(Address);
  Load->setAttr(GeneratedAttribute, getUnitAttr());
  return Load;
}

void Builder::storeUnchecked(Value Stored, Value Address) {
  make<fir::StoreOp>(as(fir::unwrapRefType(Address.getType()), Stored), Address)
      ->setAttr(GeneratedAttribute, getUnitAttr());
}

Value Builder::describe(Value Variable) {
  if (isa<fir::BaseBoxType>(Variable.getType()))
    return Variable;
  if (!fir::isBoxAddress(Variable.getType()))
    return hlfir::genVariableBox(Loc, *this, hlfir::Entity(Variable));
  Value IsPresent = presenceOf(Variable);
  if (!IsPresent)
    return loadUnchecked(Variable);
  Type Box = fir::unwrapRefType(Variable.getType());
  return genIfOp(Loc, Box, IsPresent, /*withElseRegion=*/true)
      .genThen([&] { make<fir::ResultOp>(loadUnchecked(Variable)); })
      .genElse([&] { make<fir::ResultOp>(Value(make<fir::AbsentOp>(Box))); })
      .getResults()[0];
}

Value Builder::presenceOf(Value Variable) {
  auto Declared = Variable.getDefiningOp<hlfir::DeclareOp>();
  if (!Declared ||
      !cast<fir::FortranVariableOpInterface>(*Declared).isOptional())
    return {};
  return make<fir::IsPresentOp>(getI1Type(), Declared.getBase());
}

std::optional<int64_t> Builder::sizeOf(Type Type) {
  if (fir::hasDynamicSize(Type) ||
      fir::isRecordWithDescriptorMember(fir::unwrapSequenceType(Type)))
    return std::nullopt;
  auto Found =
      fir::getTypeSizeAndAlignment(Loc, Type, DataLayout(Module), getKindMap());
  if (!Found)
    return std::nullopt;
  return llvm::alignTo(Found->first, Found->second);
}

Value Builder::call(StringRef Name, ArrayRef<Value> Args, Type Result) {
  SmallVector<Value> Passed;
  for (Value Each : Args) {
    Type Given = Each.getType();
    Passed.push_back(Given.isInteger(1)     ? make<arith::ExtUIOp>(Word, Each)
                     : Given.isIntOrIndex() ? as(Word, Each)
                     : isa<fir::BaseBoxType>(Given)
                         ? createConvertWithVolatileCast(
                               Loc, fir::BoxType::get(getNoneType()), Each)
                         : createConvertWithVolatileCast(Loc, Pointer, Each));
  }
  auto Callee = Symbols.lookup<func::FuncOp>(Name);
  if (!Callee) {
    Callee = func::FuncOp::create(
        Loc, Name,
        getFunctionType(ValueRange(Passed).getTypes(),
                        Result ? TypeRange(Result) : TypeRange()));
    Callee.setPrivate();
    // Unlike a Fortran procedure, it may use data that it was given earlier.
    Callee->setAttr(fir::FIROpsDialect::getFirRuntimeAttrName(), getUnitAttr());
    Symbols.insert(Callee);
  }
  for (auto [Each, Wanted] : llvm::zip(Passed, Callee.getArgumentTypes()))
    Each = as(Wanted, Each);
  auto Call = make<fir::CallOp>(Callee, Passed);
  return Result ? Call.getResult(0) : Value();
}

void Builder::when(Value Condition, function_ref<void()> Then) {
  if (!Condition)
    return Then();
  InsertionGuard Guard(*this);
  enterIf(Condition);
  Then();
}

void Builder::enterIf(Value Condition) {
  if (Condition)
    setInsertionPointToStart(
        &make<fir::IfOp>(Condition, /*withElseRegion=*/false)
             .getThenRegion()
             .front());
}

Value Builder::recompute(Value V, IRMapping &Copies,
                         function_ref<bool(Operation *)> IsCopied) {
  Operation *Def = V.getDefiningOp();
  if (Def && !Copies.contains(V) && IsCopied(Def)) {
    for (Value Each : Def->getOperands())
      recompute(Each, Copies, IsCopied);
    clone(*Def, Copies)->setAttr(GeneratedAttribute, getUnitAttr());
  }
  return Copies.lookupOrDefault(V);
}

Place Builder::placeOf(Operation *Op) const {
  auto At = Op->getLoc()->findInstanceOf<FileLineColLoc>();
  if (!At)
    return {Job.Input};
  StringRef File = At.getFilename();
  if (llvm::sys::fs::equivalent(File, Job.Input))
    File = llvm::sys::path::remove_leading_dotslash(Job.Input);
  return {File.str(), At.getLine(), At.getColumn()};
}

func::FuncOp Builder::addFunction(const std::string &Name,
                                  TypeRange Parameters) {
  auto New = func::FuncOp::create(Loc, Name, getFunctionType(Parameters, {}));
  fir::factory::setInternalLinkage(New);
  Symbols.insert(New);
  return New;
}

StringRef calleeName(Operation *Op) {
  auto Call = dyn_cast<fir::CallOp>(Op);
  return Call && Call.getCallee()
             ? Call.getCallee()->getLeafReference().getValue()
             : "";
}

bool isAssumedSize(Value Variable) {
  auto Declared = Variable.getDefiningOp<hlfir::DeclareOp>();
  if (!Declared || !Declared.getShape())
    return false;
  Operation *Shape = Declared.getShape().getDefiningOp();
  Value Last = Shape->getOperands().back();
  return !isa<fir::ShiftOp>(Shape) &&
         (Last.getDefiningOp<fir::AssumedSizeExtentOp>() ||
          fir::getIntIfConstant(Last) == -1);
}

std::string sourceName(StringRef Unique) {
  return fir::NameUniquer::deconstruct(Unique).second.name;
}

std::string procedureOf(Operation *Op) {
  auto Function = dyn_cast<func::FuncOp>(Op);
  if (!Function)
    Function = Op->getParentOfType<func::FuncOp>();
  if (auto Program = Function->getAttrOfType<StringAttr>("fir.bindc_name"))
    return Program.getValue().lower();
  return Function.getName() == "_QQmain" ? "main"
                                         : sourceName(Function.getName());
}

} // namespace offloadcc::fortran
