#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace offloadcc {
namespace {

using enum LibraryFunction;

bool isInSystemHeader(const FunctionDecl &Function) {
  return Function.getASTContext().getSourceManager().isInSystemHeader(
      Function.getLocation());
}

/// Functions of the C library, beyond those that Clang calls constant.
std::optional<LibraryFunction> lookUp(StringRef Name) {
  Name.consume_front("__builtin_");
  return llvm::StringSwitch<std::optional<LibraryFunction>>(Name)
      .Cases({"j0", "j1", "jn", "y0", "y1", "yn", "exp10"}, Arithmetic)
      .Cases({"prefetch", "assume", "__assert_fail"}, Arithmetic)
      .Cases({"sincos", "sincosf", "frexp", "frexpf", "modf", "modff"},
             WritesArguments)
      .Cases({"fmax", "fmaxf", "fmaxl"}, GreaterNumber)
      .Cases({"fmin", "fminf", "fminl"}, LesserNumber)
      .Case("acc_on_device", DeviceTest)
      .Cases({"malloc", "calloc", "aligned_alloc", "acc_malloc"}, Allocator)
      .Default(std::nullopt);
}

/// The DeclRefExpr or `this` that \p Object lies in, or a temporary. Null if it
/// is reached through a pointer or a reference member.
const Expr *holderOf(const Expr *Object) {
  Object = Object->IgnoreParenImpCasts();
  auto Behind = [](const Expr *Pointer) -> const Expr * {
    Pointer = Pointer->IgnoreParenImpCasts();
    if (Pointer->getType()->isArrayType())
      return holderOf(Pointer);
    return dyn_cast<CXXThisExpr>(Pointer);
  };
  if (const auto *Member = dyn_cast<MemberExpr>(Object)) {
    const ValueDecl *Field = Member->getMemberDecl();
    if (!isa<FieldDecl>(Field) || Field->getType()->isReferenceType())
      return nullptr;
    return Member->isArrow() ? Behind(Member->getBase())
                             : holderOf(Member->getBase());
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Object))
    return Behind(Element->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(Object)) {
    if (Unary->getOpcode() == UO_Deref)
      return Behind(Unary->getSubExpr());
    return Unary->isGLValue() ? holderOf(Unary->getSubExpr()) : nullptr;
  }
  return isa<DeclRefExpr>(Object) || Object->isPRValue() ? Object : nullptr;
}

/// The holder of the object of the member function that \p Call calls.
const Expr *holderOfObject(const Expr *Call) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  const Expr *Object = Member ? Member->getImplicitObjectArgument()
                              : cast<CallExpr>(Call)->getArg(0);
  return Object->isPRValue() && Object->getType()->isPointerType()
             ? dyn_cast<CXXThisExpr>(Object->IgnoreParenImpCasts())
             : holderOf(Object);
}

bool isOwnVariable(const Expr &Name, const FunctionDecl *Function) {
  const VarDecl *Variable = variableOf(&Name);
  return Variable && Variable->hasLocalStorage() &&
         !Variable->getType()->isReferenceType() &&
         Variable->getParentFunctionOrMethod() == Function;
}

std::optional<CallEffects> summarise(const Program &P,
                                     const FunctionDecl *Definition) {
  const Uses *Inside = usesOfFunction(P, Definition);
  // How a gang routine shares out its loops depends on who calls it.
  const Directive *Routine = P.routineOf(Definition);
  if (!Inside || Inside->HasUnknownCode || Inside->HasOpenMP ||
      (Routine && Routine->has(ClauseKind::Gang)) ||
      llvm::any_of(Inside->Constructs, [](const Construct *C) {
        return C->Kind != DirectiveKind::Loop &&
               C->Kind != DirectiveKind::Atomic;
      }))
    return std::nullopt;

  CallEffects Result{.ReadsMemory = Inside->ReadsMemory,
                     .HasLoop = Inside->HasLoop};
  for (const CallSite &Call :
       llvm::concat<const CallSite>(Inside->Calls, Inside->HiddenCalls)) {
    std::optional<CallEffects> Inner = effectsOf(P, Call);
    if (!Inner)
      return std::nullopt;
    Result.HasLoop |= Inner->HasLoop;
  }
  for (const Use &U : Inside->Variables)
    if (U.Variable->hasGlobalStorage() ||
        U.Variable->getParentFunctionOrMethod() != Definition)
      Result.ReadsMemory |= !U.Variable->getType().isConstant(P.Context);
  // In a lambda, `this` is the enclosing function's.
  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  bool HasObject = Method && !Method->getParent()->isLambda();
  if (!writesOnly(P, *Inside, [&](const Expr &Holder) {
        if (!isa<CXXThisExpr>(Holder))
          return isOwnVariable(Holder, Definition);
        if (!isa<CXXConstructorDecl>(Definition))
          Result.Writes = CallEffects::ItsObject;
        return HasObject;
      }))
    Result.Writes = CallEffects::Anything;
  return Result;
}

/// Nothing stands for a summary that is still being made, as in a recursion.
struct Summaries
    : llvm::DenseMap<const FunctionDecl *, std::optional<CallEffects>> {};

} // namespace

std::optional<LibraryFunction> libraryFunctionOf(const FunctionDecl &Callee) {
  if (!Callee.getIdentifier())
    return std::nullopt;
  StringRef Name = Callee.getName();
  bool TakesNumbers =
      llvm::all_of(Callee.parameters(), [](const ParmVarDecl *Each) {
        return Each->getType().getNonReferenceType()->isArithmeticType();
      });
  if (Callee.isInStdNamespace() && isInSystemHeader(Callee)) {
    if (!TakesNumbers || Callee.getNumParams() != 2)
      return std::nullopt;
    return llvm::StringSwitch<std::optional<LibraryFunction>>(Name)
        .Case("max", Greater)
        .Case("min", Lesser)
        .Case("fmax", GreaterNumber)
        .Case("fmin", LesserNumber)
        .Default(std::nullopt);
  }
  if (Callee.hasBody() && !isInSystemHeader(*Callee.getDefinition()))
    return std::nullopt;
  unsigned Id = Callee.getBuiltinID();
  if (Id || (Callee.isExternC() && (isInSystemHeader(*Callee.getFirstDecl()) ||
                                    Name.starts_with("acc_"))))
    if (std::optional<LibraryFunction> Known = lookUp(Name))
      return Known;
  const Builtin::Context &Builtins = Callee.getASTContext().BuiltinInfo;
  bool IsConstant =
      Callee.hasAttr<ConstAttr>() ||
      (Id && (Builtins.isConst(Id) || Builtins.isConstWithoutExceptions(Id) ||
              Builtins.isConstWithoutErrnoAndExceptions(Id)));
  QualType Result = Callee.getReturnType();
  if (IsConstant && (Id || TakesNumbers) && !Result->isPointerType() &&
      !Result->isReferenceType())
    return Arithmetic;
  return std::nullopt;
}

bool onlyReadsArgument(const FunctionDecl &Callee, unsigned Parameter) {
  QualType Target = Callee.getParamDecl(Parameter)->getType()->getPointeeType();
  // `strchr` and `strtod` hand the address back.
  return Callee.getBuiltinID() && !Callee.hasBody() && !Target.isNull() &&
         Target.isConstQualified() &&
         (!Callee.getReturnType()->isPointerType() ||
          Callee.getMemoryFunctionKind() == Builtin::BImemcpy) &&
         llvm::none_of(Callee.parameters(), [](const ParmVarDecl *Each) {
           QualType Other = Each->getType()->getPointeeType();
           return !Other.isNull() && Other->isPointerType();
         });
}

std::pair<const Expr *, llvm::ArrayRef<const Expr *>>
operandsOf(const CallExpr &Call) {
  llvm::ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    return {Member->getImplicitObjectArgument(), Arguments};
  if (isa<CXXOperatorCallExpr>(Call) &&
      isa_and_nonnull<CXXMethodDecl>(Call.getDirectCallee()))
    return {Arguments.front(), Arguments.drop_front()};
  return {nullptr, Arguments};
}

const FunctionDecl *definitionOnHost(const FunctionDecl *Callee) {
  if (!Callee || !Callee->getBody(Callee) || Callee->isWeak() ||
      Callee->isMultiVersion() || Callee->isDependentContext())
    return nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  return Method && Method->isVirtual() ? nullptr : Callee;
}

const FunctionDecl *definitionCalled(const Program &P, const CallSite &Call) {
  const FunctionDecl *Callee = definitionOnHost(Call.second);
  if (!Callee || (P.HasDevicePass && !isInSystemHeader(*Callee)))
    return nullptr;
  const Directive *Routine = P.routineOf(Callee);
  return Routine && Routine->has(ClauseKind::Bind) ? nullptr : Callee;
}

void forEachCallee(const Program &P, const Uses &Code,
                   llvm::function_ref<bool(const FunctionDecl &)> Visit) {
  llvm::SetVector<const FunctionDecl *> Found;
  auto AddCalls = [&](const Uses &Used) {
    for (const auto &[Call, Callee] :
         llvm::concat<const CallSite>(Used.Calls, Used.HiddenCalls))
      if (Callee)
        Found.insert(Callee->getDefinition() ? Callee->getDefinition()
                                             : Callee->getCanonicalDecl());
  };
  AddCalls(Code);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    if (const FunctionDecl *Callee = Found[Next];
        Visit(*Callee) && Callee->getBody())
      if (const Uses *Inside = usesOfFunction(P, Callee))
        AddCalls(*Inside);
}

bool runsCodeOfItsOwn(const VarDecl &Variable) {
  const Expr *Initial = Variable.getInit();
  return Variable.hasAttr<CleanupAttr>() ||
         Variable.getType().isDestructedType() ||
         (Variable.isStaticLocal() && Initial &&
          (Initial->isValueDependent() ||
           !Initial->isConstantInitializer(
               Variable.getASTContext(),
               Variable.getType()->isReferenceType())));
}

std::optional<CallEffects> effectsOf(const Program &P, const CallSite &Call) {
  const FunctionDecl *Callee = Call.second;
  if (!Callee)
    return std::nullopt;
  if (Callee->isTrivial())
    return CallEffects{isa<CXXConstructorDecl, CXXDestructorDecl>(Callee)
                           ? CallEffects::Nothing
                           : CallEffects::ItsObject};
  if (std::optional<LibraryFunction> Known = libraryFunctionOf(*Callee)) {
    if (Known == Allocator)
      return std::nullopt;
    return CallEffects{Known == WritesArguments ? CallEffects::Anything
                                                : CallEffects::Nothing,
                       /*ReadsMemory=*/Known == DeviceTest};
  }
  const FunctionDecl *Definition = definitionCalled(P, Call);
  if (!Definition)
    return std::nullopt;
  Summaries &Known = P.memo<Summaries>();
  if (auto [Entry, IsNew] = Known.try_emplace(Definition); !IsNew)
    return Entry->second;
  std::optional<CallEffects> Result = summarise(P, Definition);
  return Known[Definition] = Result;
}

bool writesOnly(const Program &P, const Uses &Code,
                llvm::function_ref<bool(const Expr &)> IsOwn) {
  auto Accepts = [&](const Expr *Holder) {
    if (!isa_and_nonnull<DeclRefExpr, CXXThisExpr>(Holder))
      return Holder != nullptr;
    // The iterator of a range-based loop.
    const VarDecl *Variable = variableOf(Holder);
    return (Variable && Variable->isImplicit() &&
            !Variable->getType()->isReferenceType()) ||
           IsOwn(*Holder);
  };
  return !Code.HasUnknownCode && !Code.HasOpenMP &&
         llvm::all_of(
             Code.Stores,
             [&](const Expr *Target) { return Accepts(holderOf(Target)); }) &&
         llvm::all_of(
             llvm::concat<const CallSite>(Code.Calls, Code.HiddenCalls),
             [&](const CallSite &Call) {
               std::optional<CallEffects> Effects = effectsOf(P, Call);
               return Effects && (Effects->Writes == CallEffects::Nothing ||
                                  (Effects->Writes == CallEffects::ItsObject &&
                                   Accepts(holderOfObject(Call.first))));
             });
}

} // namespace offloadcc
