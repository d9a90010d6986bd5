// Mends jumps that pass an initialiser.
#include "Repairs.h"
#include "clang/AST/Expr.h"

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
         (!Variable->hasInit() || (Variable->getInitStyle() == VarDecl::CInit &&
                                   !isa<InitListExpr>(Variable->getInit())));
}

} // namespace

/// icc lets a jump pass a scalar's initialiser, as C does.
void Repairs::splitInitialisers(const Stmt *Body) {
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
          llvm::all_of(Declaration->decls(), canAssignLater))
        split(*Declaration);
      LabelFollows |= IsLabelled;
    }
  for (const Stmt *Child : Body->children())
    splitInitialisers(Child);
}

void Repairs::split(const DeclStmt &Declaration) {
  std::string Assignments;
  for (const Decl *Each : Declaration.decls()) {
    const auto *Variable = cast<VarDecl>(Each);
    if (!Variable->hasInit())
      continue;
    TokenRange Value = Log->rangeOf(Variable->getInit()->getSourceRange());
    std::set<std::string> Macros;
    std::string Text = renderExpression(*Log, Changes, Value, Macros);
    Assignments += withoutMacros(
        " " + Variable->getNameAsString() + " = " + Text + ";", Macros);
    Changes.replace({Value.First - 1, Value.Last}, "");
  }
  unsigned End = Log->indexOf(Declaration.getEndLoc());
  if (!Assignments.empty())
    Changes.replace({End, End}, ";" + Assignments);
}

} // namespace offloadcc
