#include "Lambdas.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

bool holdsLambda(const LambdaCapture &Held) {
  const CXXRecordDecl *Class =
      Held.capturesVariable()
          ? objectType(Held.getCapturedVar())->getAsCXXRecordDecl()
          : nullptr;
  return Class && Class->isLambda();
}

/// Whether the text of \p Region would mean something else in another function,
/// where its variables are references.
bool dependsOnItsFunction(const Program &P, const Construct &Region) {
  return llvm::any_of(
      llvm::seq_inclusive(Region.Token, P.Tokens.statement(Region.Body).Last),
      [&](unsigned Index) {
        return P.Tokens[Index].Token.isOneOf(
            tok::kw_decltype, tok::kw___func__, tok::kw___FUNCTION__,
            tok::kw___PRETTY_FUNCTION__, tok::ellipsis);
      });
}

/// The static variables of \p Region's function that \p Code may change or see
/// changed.
VariableSet staticLocalsIn(const Program &P, const Construct &Region,
                           const Stmt *Code) {
  VariableSet Found;
  for (const Use &U : collectUses(P, Code).Variables)
    if (U.Variable->isStaticLocal() && U.How != Effect::Unevaluated &&
        U.Variable->getParentFunctionOrMethod() == Region.Function &&
        !U.Variable->getType().isConstant(P.Context) &&
        !collectUses(P, Region.Body).Declared.contains(U.Variable))
      Found.insert(U.Variable);
  return Found;
}

/// Returns whether \p Lambda now captures \p Statics.
bool addCaptures(Rewrite &Out, const LambdaExpr &Lambda,
                 const VariableSet &Statics) {
  Span End = Out.U.Files.spelled(Lambda.getIntroducerRange().getEnd());
  if (!End)
    return false;
  bool HasOthers = Lambda.getCaptureDefault() != LCD_None ||
                   !Lambda.explicit_captures().empty();
  std::string Text;
  for (const VarDecl *Variable : Statics)
    Text +=
        fmt::format("{0}&{1} = {1}", std::exchange(HasOthers, true) ? ", " : "",
                    Variable->getNameAsString());
  Out.Made.Edits.push_back(End.File->replace(End.Begin, End.Begin, Text));
  return true;
}

} // namespace

bool isInGenericLambda(const FunctionDecl *Function) {
  for (const DeclContext *Scope = Function; isLambdaCallOperator(Scope);
       Scope =
           getLambdaAwareParentOfDeclContext(const_cast<DeclContext *>(Scope)))
    if (cast<CXXMethodDecl>(Scope)->getParent()->isGenericLambda())
      return true;
  return false;
}

void leaveGenericLambda(Rewrite &Out, const Construct &Region) {
  if (!isInGenericLambda(Region.Function))
    return;
  const Program &P = Out.P;
  Uses Used = collectUses(P, cast<SwitchStmt>(Region.Marker)->getCond());
  Used.add(collectUses(P, Region.Body));
  for (const Construct *Inner : collectUses(P, Region.Body).Constructs)
    Used.add(collectUses(P, cast<SwitchStmt>(Inner->Marker)->getCond()));
  VariableSet Passed, Constants;
  bool CanMove = Used.This.empty() && !dependsOnItsFunction(P, Region);
  for (const Use &Named : Used.Variables) {
    const VarDecl *Variable = Named.Variable;
    if (!Variable->hasLocalStorage() || Used.Declared.contains(Variable))
      continue;
    CanMove &= !Variable->getType()->isVariablyModifiedType();
    (Variable->isUsableInConstantExpressions(P.Context) &&
             objectType(Variable)->isScalarType() &&
             !Variable->getType()->isReferenceType()
         ? Constants
         : Passed)
        .insert(Variable);
  }
  if (!CanMove)
    return Out.decline(
        "Clang cannot compile a 'target' region in a generic lambda",
        "name the types of its parameters, or use a function template");

  std::vector<std::string> Parameters, Arguments, Copies;
  for (const VarDecl *Variable : Passed) {
    Arguments.push_back(Variable->getNameAsString());
    Parameters.push_back(fmt::format("decltype(({0})) {0}", Arguments.back()));
  }
  // A local class can read a constant, but cannot bind a reference to it.
  for (const VarDecl *Constant : Constants) {
    std::string Name = Constant->getNameAsString(),
                Value = Out.unusedName(Name + "_value");
    Out.declare(fmt::format("constexpr auto {} = {};", Value, Name));
    Copies.push_back(fmt::format("constexpr auto {} = {};", Name, Value));
  }
  std::string Class = Out.unusedName("Region");
  Out.declare("/* Clang cannot compile a region in a generic lambda. */");
  Out.declare(fmt::format("struct {} {{ static void run({}) {{", Class,
                          llvm::join(Parameters, ", ")));
  for (const std::string &Copy : Copies)
    Out.declare(Copy);
  Out.finishWith(
      {std::string("} };"),
       fmt::format("{}::run({});", Class, llvm::join(Arguments, ", "))});
}

void captureStaticLocals(Rewrite &Out, const Construct &Region) {
  const Program &P = Out.P;
  llvm::DenseSet<const DeclContext *> Edited;
  for (const Stmt *S : statementsIn(P, Region.Body))
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      if (VariableSet Statics = staticLocalsIn(P, Region, Lambda->getBody());
          !Statics.empty() && !Edited.contains(Lambda->getLambdaClass()) &&
          addCaptures(Out, *Lambda, Statics))
        Edited.insert(Lambda->getLambdaClass());
  forEachCallee(
      P, collectUses(P, Region.Body), [&](const FunctionDecl &Callee) {
        // A lambda that captures cannot become a pointer to a function.
        if (isa<CXXConversionDecl>(Callee) &&
            Edited.contains(Callee.getParent()))
          Out.decline(
              "a lambda that becomes a pointer would not see the mapping "
              "of a static variable",
              "pass the variable as an argument");
        if (!Edited.contains(Callee.getParent()))
          for (const VarDecl *Variable :
               staticLocalsIn(P, Region, Callee.getBody()))
            Out.decline(
                fmt::format(
                    "a function that the region calls would not see the "
                    "mapped '{}'",
                    Variable->getNameAsString()),
                "pass it as an argument, or declare it outside the function");
        return Callee.hasBody();
      });
}

void checkGenericLambdas(Rewrite &Out, const Construct &Region) {
  bool UsesThis = !collectUses(Out.P, Region.Body).This.empty();
  if (llvm::any_of(statementsIn(Out.P, Region.Body), [&](const Stmt *S) {
        const auto *Lambda = dyn_cast<LambdaExpr>(S);
        return Lambda && Lambda->isGenericLambda() &&
               (UsesThis || llvm::any_of(Lambda->captures(), holdsLambda));
      }))
    Out.decline(
        "Clang may refuse a generic lambda in a region, if that uses 'this' "
        "or another lambda",
        "name the types of its parameters");
}

} // namespace offloadcc::migrate
