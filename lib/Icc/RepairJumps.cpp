// Repairs jumps that pass an initialiser.
#include "Repairer.h"
#include "clang/AST/Expr.h"
#include "clang/Sema/Sema.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// Whether `T x = value;` means the same as `T x; x = value;`.
bool canAssignLater(const Decl *Declared) {
  const auto *Variable = dyn_cast<VarDecl>(Declared);
  return Variable && Variable->hasLocalStorage() &&
         Variable->getType()->isScalarType() &&
         !Variable->getType().isConstQualified() &&
         !Variable->getType()->getContainedAutoType() &&
         !Variable->getType()->isVariablyModifiedType() &&
         (!Variable->hasInit() || (Variable->getInitStyle() == VarDecl::CInit &&
                                   !isa<InitListExpr>(Variable->getInit())));
}

/// Whether an initialiser has a name that a later declarator would hide, as in
/// `int a = b, b = 2;`.
bool hidesItsOperand(const DeclStmt &Declaration, const TokenLog &Log) {
  llvm::DenseSet<const IdentifierInfo *> Named;
  for (const Decl *Each : Declaration.decls()) {
    const auto *Variable = cast<VarDecl>(Each);
    if (Named.contains(Variable->getIdentifier()))
      return true;
    if (!Variable->hasInit())
      continue;
    TokenRange Value = Log.rangeOf(Variable->getInit()->getSourceRange());
    for (unsigned Index = Value.First; Index <= Value.Last; ++Index)
      if (!Log[Index - 1].Token.isOneOf(tok::period, tok::arrow))
        Named.insert(Log[Index].Token.getIdentifierInfo());
  }
  return false;
}

} // namespace

/// icc lets a jump pass a scalar's initialiser, as C does.
void Repairer::jumpPastInitialisers(Error) {
  if (const FunctionDecl *Function =
          Actions.getCurFunctionDecl(/*AllowLambda=*/true))
    splitInitialisers(Function->getBody());
}

void Repairer::splitInitialisers(const Stmt *Body) {
  if (!Body)
    return;
  bool LabelFollows = false;
  if (const auto *Block = dyn_cast<CompoundStmt>(Body))
    for (const Stmt *Next : llvm::reverse(Block->body())) {
      bool IsLabelled = isa<LabelStmt, SwitchCase>(Next);
      while (isa<LabelStmt, SwitchCase>(Next))
        Next = isa<LabelStmt>(Next) ? cast<LabelStmt>(Next)->getSubStmt()
                                    : cast<SwitchCase>(Next)->getSubStmt();
      if (const auto *Declaration = dyn_cast<DeclStmt>(Next);
          Declaration && LabelFollows &&
          llvm::all_of(Declaration->decls(), canAssignLater) &&
          !hidesItsOperand(*Declaration, Log))
        split(*Declaration);
      LabelFollows |= IsLabelled;
    }
  for (const Stmt *Child : Body->children())
    splitInitialisers(Child);
}

void Repairer::split(const DeclStmt &Declaration) {
  unsigned End = Log.indexOf(Declaration.getEndLoc());
  // Another jump has passed it already.
  if (Changes.at(End))
    return;
  std::string Assignments;
  for (const Decl *Each : Declaration.decls()) {
    const auto *Variable = cast<VarDecl>(Each);
    if (!Variable->hasInit())
      continue;
    TokenRange Value = Log.rangeOf(Variable->getInit()->getSourceRange());
    std::set<std::string> Macros;
    std::string Text = renderExpression(Log, Changes, Value, Macros);
    Assignments += withoutMacros(
        " " + Variable->getNameAsString() + " = " + Text + ";", Macros);
    Changes.replace({Value.First - 1, Value.Last}, "");
    say(Log.indexOf(Variable->getLocation()),
        fmt::format("the initialiser of '{}' is read as an assignment, which a "
                    "jump may pass",
                    Variable->getNameAsString()));
  }
  if (!Assignments.empty())
    Changes.replace({End, End}, ";" + Assignments);
}

} // namespace offloadcc
