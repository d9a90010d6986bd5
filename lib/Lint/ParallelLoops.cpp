#include "ParallelLoops.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace offloadcc::rules {

bool isDeclaredIndependent(const Construct &C) {
  const Construct *Region = C.compute();
  if (!C.HasLoop || C.has(ClauseKind::Seq) || C.has(ClauseKind::Auto))
    return false;
  if (!Region)
    return asksForLanes(C);
  return Region->Kind == DirectiveKind::Parallel ||
         (Region->Kind == DirectiveKind::Kernels &&
          C.has(ClauseKind::Independent));
}

bool asksForLanes(const Construct &C) {
  return C.has(ClauseKind::Vector) || C.has(ClauseKind::Worker);
}

const Construct *independentLoopAround(const Program &P,
                                       const Construct &Region, const Stmt *S) {
  if (!Region.Body || !P.Tokens.statement(Region.Body)
                           .contains(P.Tokens.indexOf(S->getBeginLoc())))
    return nullptr;
  for (const Construct *Child : Region.Children)
    if (const Construct *Inner = independentLoopAround(P, *Child, S))
      return Inner;
  return isDeclaredIndependent(Region) ? &Region : nullptr;
}

bool OpenMPLoop::shares(const Program &P, const VarDecl *Variable) const {
  if (Variable->hasAttr<OMPThreadPrivateDeclAttr>() ||
      Variable->getTLSKind() != VarDecl::TLS_None ||
      collectUses(P, Team).Locals.contains(Variable))
    return false;
  for (const Expr *Counter : cast<OMPLoopDirective>(Directive)->counters())
    if (variableOf(Counter) == Variable)
      return false;
  for (const OMPClause *Clause :
       llvm::concat<OMPClause *const>(Directive->clauses(), Team->clauses()))
    if (!isa<OMPSharedClause>(Clause) &&
        llvm::any_of(Clause->children(), [&](const Stmt *Item) {
          return mentionsVariable(Item, Variable);
        }))
      return false;
  return true;
}

std::vector<OpenMPLoop> openMPLoopsIn(const Program &P,
                                      const Construct &Region) {
  std::vector<OpenMPLoop> Found;
  if (Region.Kind != DirectiveKind::Offload ||
      !collectUses(P, Region.Body).HasOpenMP)
    return Found;
  auto Add = [&](const Stmt *Shared, const Stmt *Team) {
    const auto *Directive = cast<OMPExecutableDirective>(Shared);
    if (std::optional<CountedLoop> Loop =
            matchCountedLoop(Directive->getRawStmt());
        Loop && !collectUses(P, Loop->For).HasOpenMP)
      Found.push_back({Directive, cast<OMPExecutableDirective>(Team), *Loop});
  };
  for (const Stmt *S : statementsIn(P, Region.Body))
    if (isa<OMPParallelForDirective, OMPParallelForSimdDirective>(S))
      Add(S, S);
    else if (isa<OMPParallelDirective>(S))
      for (const Stmt *Inner : statementsIn(P, S))
        if (isa<OMPForDirective, OMPForSimdDirective>(Inner))
          Add(Inner, S);
  return Found;
}

IterationValues::IterationValues(const Program &P, const CountedLoop &Loop)
    : P(P) {
  Derived.insert(Loop.Index->getCanonicalDecl());
  // One pass in the order of the text finds what an iteration derives itself.
  for (const Stmt *S : statementsIn(P, Loop.For->getBody())) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && differIn(Variable->getInit()))
          Derived.insert(Variable);
    } else if (const auto *Store = dyn_cast<BinaryOperator>(S);
               Store && Store->isAssignmentOp() && differIn(Store->getRHS())) {
      if (const VarDecl *Target = variableOf(rootOf(Store->getLHS())))
        Derived.insert(Target);
    }
  }
}

bool IterationValues::differIn(const Stmt *S) const {
  return llvm::any_of(statementsIn(P, S), [&](const Stmt *Part) {
    const auto *Name = dyn_cast<DeclRefExpr>(Part);
    return Name && contains(variableOf(Name));
  });
}

} // namespace offloadcc::rules
