#include "Interpreter.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {

constexpr size_t MaxCallDepth = 10;

void Interpreter::giveUpOn(const Stmt *S) {
  Found.Opaque.push_back(Frames.empty() ? S : Frames.front().Call);
}

std::optional<Interpreter::Value>
Interpreter::enter(const CallSite &Call, const Value &This,
                   llvm::ArrayRef<Value> Arguments) {
  const FunctionDecl *Callee = definitionCalled(P, Call);
  if (!Callee || Callee->isVariadic() || CallsLeft == 0 ||
      Callee->getNumParams() != Arguments.size() ||
      Frames.size() == MaxCallDepth || jumpsOf(P, Callee->getBody()).HasEntry ||
      llvm::any_of(Frames,
                   [&](const Frame &Open) { return Open.Function == Callee; }))
    return std::nullopt;
  const Uses *Inside = usesOfFunction(P, Callee);
  if (!Inside)
    return std::nullopt;
  --CallsLeft;
  Locals.set_union(Inside->Locals);
  Changed.set_union(Inside->Changed);
  for (const VarDecl *Variable : Inside->Escaped)
    if (Variable->hasLocalStorage())
      Escaped.insert(Variable);
  for (auto [Parameter, Argument] : llvm::zip(Callee->parameters(), Arguments))
    bind(*Parameter, Argument);
  Frames.push_back({Callee, Call.first, This});
  {
    llvm::SaveAndRestore Outside(When);
    llvm::SaveAndRestore Flag(Conditional);
    llvm::SaveAndRestore<const Expr *> Plain(AtomicTarget, nullptr);
    for (const ParmVarDecl *Parameter : Callee->parameters())
      evaluateSizes(Parameter->getType());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
      for (const CXXCtorInitializer *Initial : Constructor->inits())
        lose(evaluate(Initial->getInit()));
    run(Callee->getBody());
  }
  std::vector<Value> Returned = std::move(Frames.back().Returned);
  Frames.pop_back();
  // A branch around the call would take these for pointers that it has lost.
  Values.remove_if([&](const auto &Entry) {
    return llvm::is_contained(Callee->parameters(), Entry.first) ||
           Inside->Locals.contains(static_cast<const VarDecl *>(Entry.first));
  });
  Table.spend(Values.size() / 8);
  if (Returned.size() == 1)
    return Returned.front();
  bool FromIndex = false;
  for (const Value &Argument : Arguments)
    FromIndex |= Table.fromIndex(Argument.Number);
  for (const Value &Result : Returned)
    lose(Result);
  return Value{Table.unknown(FromIndex)};
}

Interpreter::Value Interpreter::callLibrary(LibraryFunction Known,
                                            const CallExpr &Call,
                                            std::vector<Value> Arguments) {
  using enum LibraryFunction;
  bool FromIndex = false;
  for (auto [Argument, E] : llvm::zip(Arguments, Call.arguments())) {
    if (E->isGLValue())
      Argument = load(Argument, E);
    FromIndex |= Table.fromIndex(Argument.Number);
    if (Known == WritesArguments && E->getType()->isPointerType())
      record(Argument, E, /*Writes=*/true, E->getType()->getPointeeType());
  }
  Value Result{Table.unknown(FromIndex)};
  if (Known == Greater || Known == Lesser)
    Result =
        extreme(Known == Greater ? Symbols::End::Greatest : Symbols::End::Least,
                Arguments[0], Arguments[1], Call.getType());
  return Call.isGLValue() ? temporary(&Call, Result) : Result;
}

Interpreter::Value Interpreter::evaluateCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  llvm::ArrayRef<const Expr *> Written(Call.getArgs(), Call.getNumArgs());
  const Expr *Object = nullptr;
  if (!Callee || (!isa<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts()) &&
                  !isa<CXXMemberCallExpr>(Call)))
    evaluate(Call.getCallee());
  else if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    Object = Member->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(Call))
    Object = Written.consume_front();
  Value This = Object ? evaluate(Object) : Value();
  std::vector<Value> Arguments;
  for (const Expr *Argument : Written)
    Arguments.push_back(evaluate(Argument));

  if (Method && Method->isTrivial() && Object && Arguments.size() == 1) {
    record(Arguments[0], Written[0], /*Writes=*/false);
    record(This, Object, /*Writes=*/true, Written[0]->getType());
    return This;
  }
  if (std::optional<LibraryFunction> Known =
          Callee && !Method ? libraryFunctionOf(*Callee) : std::nullopt;
      Known && Known != LibraryFunction::Allocator)
    return callLibrary(*Known, Call, std::move(Arguments));
  if (std::optional<Value> Result = enter({&Call, Callee}, This, Arguments)) {
    // `v.size()` spells a member that may be private.
    if (std::optional<SymbolId> Id = Result->Number.symbol();
        Id && Object && Arguments.empty() && Method->isConst() &&
        Call.isPRValue() && !Table.varies(*Id) && Result->Assumed.isTrue() &&
        Call.getType()->isIntegralOrEnumerationType() &&
        rangeOf(Call.getType()).contains(Table[*Id].Range))
      Table.respell(*Id, ifSpellable(&Call));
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
  } else if (!enter({&Construction, Constructor}, {.Target = {.Local = true}},
                    Arguments)) {
    giveUpOn(&Construction);
    for (const Value &Argument : Arguments)
      lose(Argument);
  }
  return {Table.unknown(false)};
}

} // namespace offloadcc
