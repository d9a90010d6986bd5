#include "Interpreter.h"
#include "offloadcc/Analysis/Calls.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace offloadcc {
namespace {

constexpr size_t MaxCallDepth = 10;

/// Whether its result follows from its arguments, and it changes nothing that
/// a device has.
bool isArithmetic(const ASTContext &Context, const FunctionDecl &Callee) {
  if (Callee.hasAttr<ConstAttr>())
    return true;
  if (unsigned Id = Callee.getBuiltinID()) {
    const Builtin::Context &Builtins = Context.BuiltinInfo;
    if (Builtins.isConst(Id) || Builtins.isConstWithoutErrnoAndExceptions(Id) ||
        Builtins.isConstWithoutExceptions(Id))
      return true;
  }
  return Callee.getIdentifier() && !Callee.hasBody() &&
         llvm::is_contained({"j0", "j1", "jn", "y0", "y1", "yn", "exp10",
                             "lgamma", "lgammaf", "acc_on_device",
                             "__builtin_prefetch", "__builtin_assume",
                             "__assert_fail"},
                            Callee.getName());
}

/// Library functions that write only through their pointer arguments, one
/// element each.
bool writesArguments(const FunctionDecl &Callee) {
  return Callee.getIdentifier() && !Callee.hasBody() &&
         llvm::is_contained(
             {"sincos", "sincosf", "frexp", "frexpf", "modf", "modff"},
             Callee.getName());
}

} // namespace

void Interpreter::giveUpOn(const Stmt *S) {
  Found.Opaque.push_back(Frames.empty() ? S : Frames.front().Call);
}

std::optional<Interpreter::Value>
Interpreter::enter(const FunctionDecl *Callee, const Expr *Call,
                   const Value &This, llvm::ArrayRef<Value> Arguments) {
  const Stmt *Body = Callee->getBody(Callee);
  if (!Body || Callee->isVariadic() || Callee->isWeak() || CallsLeft == 0 ||
      Callee->getNumParams() != Arguments.size() ||
      Frames.size() == MaxCallDepth ||
      llvm::any_of(Frames,
                   [&](const Frame &Open) { return Open.Function == Callee; }))
    return std::nullopt;
  --CallsLeft;
  const auto &Inside = collectUses(P, Body);
  Uses.Escaped.set_union(Inside.Escaped);
  for (auto [Parameter, Argument] : llvm::zip(Callee->parameters(), Arguments))
    bind(*Parameter, Argument);
  Frames.push_back({Callee, Call, This});
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
    for (const CXXCtorInitializer *Initial : Constructor->inits())
      lose(evaluate(Initial->getInit()));
  run(Body);
  std::vector<Value> Returned = std::move(Frames.back().Returned);
  Frames.pop_back();
  // Which `return` ran is not tracked, nor so what it left in variables.
  if (Returned.size() > 1)
    forgetChanged(Body);
  // A branch around the call would take these for pointers that it has lost.
  for (const ParmVarDecl *Parameter : Callee->parameters())
    Values.erase(Parameter);
  if (Returned.size() == 1)
    return Returned.front();
  bool FromIndex = false;
  for (const Value &Argument : Arguments)
    FromIndex |= Table.fromIndex(Argument.Number);
  for (const Value &Result : Returned)
    lose(Result);
  return Value{Table.unknown(FromIndex)};
}

Interpreter::Value Interpreter::evaluateCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  llvm::ArrayRef<const Expr *> Written(Call.getArgs(), Call.getNumArgs());
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    Object = Member->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(Call))
    Object = Written.consume_front();
  else if (!Callee)
    evaluate(Call.getCallee());
  Value This = Object ? evaluate(Object) : Value();
  std::vector<Value> Arguments;
  for (const Expr *Argument : Written)
    Arguments.push_back(evaluate(Argument));

  using enum LibraryFunction;
  std::optional<LibraryFunction> Picks =
      Callee ? libraryFunctionOf(*Callee) : std::nullopt;
  if (Picks >= Greater && Picks <= LesserNumber) {
    for (auto [Argument, E] : llvm::zip(Arguments, Written))
      if (E->isGLValue())
        Argument = load(Argument, E);
    const Polynomial &A = Arguments[0].Number, &B = Arguments[1].Number;
    Value Result = dependingOn({A, B});
    if (Call.getType()->isIntegerType())
      Result.Number = Table.extreme(Picks == Greater ? Symbols::End::Greatest
                                                     : Symbols::End::Least,
                                    A, B);
    if (Call.isPRValue())
      return Result;
    Values[&Call] = Result;
    return {.Target = {.Local = true}, .Slot = &Call};
  }
  if (Method && Method->isTrivial() && Object && Arguments.size() == 1) {
    record(Arguments[0], Written[0], /*Writes=*/false);
    record(This, Object, /*Writes=*/true);
    return This;
  }
  if (Callee &&
      (isArithmetic(P.Context, *Callee) || writesArguments(*Callee)) &&
      !Call.isGLValue() && !Call.getType()->isPointerType()) {
    bool FromIndex = false;
    for (auto [Argument, E] : llvm::zip(Arguments, Written)) {
      FromIndex |= Table.fromIndex(Argument.Number);
      if (!writesArguments(*Callee) || !E->getType()->isPointerType() ||
          Argument.Target.Local)
        continue;
      record(Argument, E, /*Writes=*/true);
      Found.All.back().Type = E->getType()->getPointeeType();
    }
    return {Table.unknown(FromIndex)};
  }
  if (Callee && !(Method && Method->isVirtual()))
    if (std::optional<Value> Result = enter(Callee, &Call, This, Arguments)) {
      // `v.size()` spells a member that may be private.
      if (std::optional<SymbolId> Id = Result->Number.symbol();
          Id && Object && Arguments.empty() && Method->isConst() &&
          Call.isPRValue() && !Table.varies(*Id))
        Table.respell(Table[*Id].Text, ifSpellable(&Call));
      return *Result;
    }
  giveUpOn(&Call);
  Found.Unseen.push_back(Callee);
  lose(This);
  for (const Value &Argument : Arguments)
    lose(Argument);
  return {Table.unknown(true)};
}

Interpreter::Value
Interpreter::evaluateConstruction(const CXXConstructExpr &Construction) {
  const CXXConstructorDecl *Constructor = Construction.getConstructor();
  std::vector<Value> Arguments;
  for (const Expr *Argument : Construction.arguments())
    Arguments.push_back(evaluate(Argument));
  if (Constructor->isTrivial()) {
    if (!Arguments.empty())
      record(Arguments[0], Construction.getArg(0), /*Writes=*/false);
  } else if (!enter(Constructor, &Construction, {.Target = {.Local = true}},
                    Arguments)) {
    giveUpOn(&Construction);
    for (const Value &Argument : Arguments)
      lose(Argument);
  }
  return {Table.unknown(false)};
}

} // namespace offloadcc
