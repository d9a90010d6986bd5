// Clang 22 counts the trips of an OpenMP loop with a constant start as
// `Bound - (First - Step + 1)`, and the bracket wraps in an unsigned counter's
// type. Under `collapse` with a wider bound, the nest then runs no iteration.
// With a start that is not a constant, Clang uses a formula that is right.
#include "offloadcc/Analysis/Syntax/CountedLoop.h"
#include "offloadcc/Icc/Lowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {
namespace {

class CollapsedLoopFixer : public ConstDynamicRecursiveASTVisitor {
public:
  CollapsedLoopFixer(const Program &P, Edits &Changes)
      : P(P), Changes(Changes) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    return (D &&
            P.Context.getSourceManager().isInSystemHeader(D->getLocation())) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

private:
  bool VisitStmt(const Stmt *S) override {
    const auto *Nest = dyn_cast<OMPLoopDirective>(S);
    if (Nest && Nest->getLoopsNumber() > 1)
      OMPLoopBasedDirective::doForAllLoops(
          Nest->getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
          Nest->getLoopsNumber(), [&](unsigned, const Stmt *For) {
            if (std::optional<CountedLoop> Loop = matchCountedLoop(For);
                Loop && isMiscountedWhenCollapsed(P.Context, *Loop))
              hide(Loop->First);
            return false;
          });
    return true;
  }

  void hide(const Expr *First) {
    if (Hidden.insert(First->getBeginLoc()).second)
      Changes.surround(P.Tokens.rangeOf(First->getSourceRange()),
                       "OFFLOADCC_NOT_CONSTANT(", ")");
  }

  const Program &P;
  Edits &Changes;
  llvm::DenseSet<SourceLocation> Hidden;
};

} // namespace

void protectCollapsedLoops(const Program &P, Edits &Changes) {
  if (P.Context.getLangOpts().OpenMP)
    CollapsedLoopFixer(P, Changes)
        .TraverseDecl(P.Context.getTranslationUnitDecl());
}

} // namespace offloadcc
