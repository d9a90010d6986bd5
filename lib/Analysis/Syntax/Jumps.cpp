#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Statements.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Which jumps have their target inside the statement that is asked about.
struct Targets {
  bool Break = false, Continue = false, Case = false;
};

struct JumpFinder {
  const Program &P;
  Jumps Found = {};
  llvm::DenseSet<const LabelDecl *> Labels{};
  std::vector<const GotoStmt *> Gotos = {};

  void visit(const Stmt *S, Targets Inside) {
    auto Note = [&](const Stmt *&First) { First = First ? First : S; };
    if (isa<LambdaExpr>(S))
      return;
    if (isa<SwitchStmt>(S) && P.Markers.contains(S))
      return visit(markedStatement(S), Inside);
    const auto *Assembly = dyn_cast<GCCAsmStmt>(S);
    if (isa<ReturnStmt, CoreturnStmt>(S))
      Note(Found.Far);
    else if (isa<BreakStmt>(S) && !Inside.Break)
      Note(Found.Break);
    else if (isa<ContinueStmt>(S) && !Inside.Continue)
      Note(Found.Continue);
    else if (isa<CXXThrowExpr, IndirectGotoStmt>(S) ||
             (Assembly && Assembly->isAsmGoto()))
      Note(Found.Possible);
    else if (const auto *Goto = dyn_cast<GotoStmt>(S))
      Gotos.push_back(Goto);
    else if (const auto *Label = dyn_cast<LabelStmt>(S))
      Labels.insert(Label->getDecl());
    Found.HasEntry |= isa<LabelStmt>(S) || (isa<SwitchCase>(S) && !Inside.Case);
    Inside.Break |= isLoop(S) || isa<SwitchStmt>(S);
    Inside.Continue |= isLoop(S);
    Inside.Case |= isa<SwitchStmt>(S);
    forEachChild(S, [&](const Stmt *Child) { visit(Child, Inside); });
  }
};

Jumps findJumps(const Program &P, const Stmt *S) {
  JumpFinder Finder{P};
  Finder.visit(S, {});
  for (const GotoStmt *Goto : Finder.Gotos)
    if (!Finder.Found.Far && !Finder.Labels.contains(Goto->getLabel()))
      Finder.Found.Far = Goto;
  return Finder.Found;
}

} // namespace

Jumps jumpsOf(const Program &P, const Stmt *S) {
  return S && mayHoldJump(P, S) ? P.remember<findJumps>(S) : Jumps();
}

} // namespace offloadcc
