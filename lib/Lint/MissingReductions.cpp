// -Woffload-missing-reduction: parallel iterations accumulate into one
// variable.
#include "ParallelLoops.h"
#include "Rules.h"
#include "offloadcc/Analysis/Syntax/Scalars.h"
#include "clang/Lex/Lexer.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

void reportMissingReduction(const Program &P, const CountedLoop &Loop,
                            const ScalarReduction &Found,
                            SourceLocation Directive, SourceLocation End) {
  const Stmt *Update = nullptr;
  forEachStatement(P, Loop.For->getBody(), [&](const Stmt *S) {
    if (!Update && variableOf(assignedBy(S)) == Found.Variable)
      Update = S;
  });
  if (!Update)
    return;
  std::string Name = Found.Variable->getNameAsString();
  std::string Clause =
      fmt::format("reduction({}:{})", spelling(Found.Operator).str(), Name);
  P.Diags.warn(Warning::MissingReduction, Update->getSourceRange(),
               fmt::format("parallel iterations all update '{}', and no clause "
                           "says that it is a reduction",
                           Name));
  P.Diags.note(Directive, fmt::format("add '{}' here", Clause),
               End.isValid() && End.isFileID() && Directive.isFileID()
                   ? FixItHint::CreateInsertion(End, " " + Clause)
                   : FixItHint());
}

SourceLocation after(const Program &P, SourceLocation Token) {
  return Lexer::getLocForEndOfToken(Token, 0, P.Context.getSourceManager(),
                                    P.Context.getLangOpts());
}

/// Whether calls before and after the update of \p Variable could take a lock
/// and give it up. A constructor stands for its destructor too.
bool mayBeUnderLock(const Program &P, const CountedLoop &Loop,
                    const VarDecl *Variable) {
  bool MayLock = false, MayUnlock = false;
  const Stmt *Update = nullptr;
  forEachStatement(P, Loop.For->getBody(), [&](const Stmt *S) {
    if (variableOf(assignedBy(S)) == Variable)
      Update = S;
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Guard = dyn_cast<CXXConstructExpr>(S);
    if (Guard && !Update && Guard->getType().isDestructedType())
      MayLock = MayUnlock = true;
    else if (Call && !effectsOf(P, {Call, Call->getDirectCallee()}) &&
             !(Update && llvm::is_contained(statementsIn(P, Update), S)))
      (Update ? MayUnlock : MayLock) = true;
  });
  return MayLock && MayUnlock;
}

void lintOpenMPLoop(const Program &P, const OpenMPLoop &Shared,
                    const FunctionDecl *Function) {
  const OMPExecutableDirective &Directive = *Shared.Directive;
  for (const ScalarReduction &Found :
       classifyScalars(P, Shared.Loop, Function).Reductions)
    // The directive ends at its newline, which may come after a comment.
    if (Shared.shares(P, Found.Variable) &&
        !mayBeUnderLock(P, Shared.Loop, Found.Variable))
      reportMissingReduction(
          P, Shared.Loop, Found, Directive.getBeginLoc(),
          Directive.getNumClauses() > 0
              ? after(P, Directive.clauses().back()->getEndLoc())
              : SourceLocation());
}

/// In `kernels`, finding reductions is the compiler's job.
bool needsReductionClauses(const Construct &Loop) {
  return isDeclaredIndependent(Loop) &&
         (!Loop.compute() || Loop.compute()->Kind == DirectiveKind::Parallel);
}

/// Whether the clauses around \p Loop, or its place, account for \p Variable.
bool isAccountedFor(const Program &P, const Construct &Loop,
                    const VarDecl *Variable) {
  bool IsOutermost = true, IsGangPrivate = false;
  for (const Construct *Outer = &Loop; Outer; Outer = Outer->Parent) {
    if (variablesIn(*Outer, ClauseKind::Reduction).contains(Variable))
      return true;
    if (Outer != &Loop && needsReductionClauses(*Outer)) {
      IsOutermost = false;
      // That loop is reported.
      if (std::optional<CountedLoop> Counted =
              matchCountedLoop(P.unwrap(Outer->Body)))
        for (const ScalarReduction &Found :
             classifyScalars(P, *Counted, Outer->Function).Reductions)
          if (Found.Variable == Variable)
            return true;
    }
    if (Outer->isCompute())
      IsGangPrivate =
          variablesIn(*Outer, ClauseKind::Private).contains(Variable) ||
          variablesIn(*Outer, ClauseKind::FirstPrivate).contains(Variable) ||
          collectUses(P, Outer->Body).Locals.contains(Variable);
  }
  return IsGangPrivate && !asksForLanes(Loop) &&
         (IsOutermost || Loop.has(ClauseKind::Gang));
}

/// `*sum += x`, `total[0] += x`, or the same on a member.
void lintSharedElements(const Program &P, const Construct &C,
                        const CountedLoop &Loop) {
  const Construct *Region = C.compute();
  const auto *Body = Loop.For->getBody();
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  if (!Region)
    return;
  Uses Inside = collectUses(P, Loop.For);
  Inside.Changed.set_union(Inside.Locals);
  for (const Stmt *S : Block ? llvm::ArrayRef<const Stmt *>(Block->body_begin(),
                                                            Block->body_end())
                             : llvm::ArrayRef(Body)) {
    // After a guard, only one iteration may get further.
    if (isa<IfStmt>(S))
      return;
    const Expr *Target = assignedBy(S);
    const Expr *Root = Target ? rootOf(Target) : nullptr;
    if (!Root || variableOf(Target) || !Target->getType()->isArithmeticType() ||
        !isa<CompoundAssignOperator, UnaryOperator>(S))
      continue;
    bool Varies = false;
    forEachStatement(P, Target, [&](const Stmt *Part) {
      const auto *Use = dyn_cast<DeclRefExpr>(Part);
      const auto *Element = dyn_cast<ArraySubscriptExpr>(Part);
      Varies |= isa<CallExpr>(Part) ||
                (Use && Inside.Changed.contains(variableOf(Use))) ||
                (Element && Part != Target->IgnoreParens() &&
                 Element->getType()->isArithmeticType());
    });
    bool IsOwn = collectUses(P, Region->Body).Locals.contains(variableOf(Root));
    for (const Construct *Outer = &C; Outer; Outer = Outer->Parent)
      for (auto [By, Ref] : Outer->items())
        IsOwn |= !By.mapsData() && rootOf(Ref.Base.Value) &&
                 isSameExpression(rootOf(Ref.Base.Value), Root);
    // With no level, an inner loop may be meant to run in order.
    bool IsShared = &C == Region || C.has(ClauseKind::Gang) ||
                    asksForLanes(C) || (C.Parent == Region && !Region->HasLoop);
    if (Varies || IsOwn || !IsShared)
      continue;
    P.Diags.warn(Warning::MissingReduction, S->getSourceRange(),
                 fmt::format("parallel iterations all update '{}', and no "
                             "clause says that it is a reduction",
                             P.text(Target)));
    P.Diags.note(C.Location, "accumulate in a local variable with a "
                             "'reduction' clause, and store it after the loop");
  }
}

} // namespace

void lintReductions(FileFacts &Code, const Construct &C) {
  const Program &P = Code.P;
  for (const OpenMPLoop &Shared : openMPLoopsIn(P, C))
    lintOpenMPLoop(P, Shared, C.Function);
  if (!needsReductionClauses(C))
    return;
  std::optional<CountedLoop> Loop = matchCountedLoop(P.unwrap(C.Body));
  if (!Loop)
    return;
  lintSharedElements(P, C, *Loop);
  SourceLocation Last = P.Tokens.location(P.Tokens.pragma(C.Token).Last);
  for (const ScalarReduction &Found :
       classifyScalars(P, *Loop, C.Function).Reductions)
    if (!isAccountedFor(P, C, Found.Variable))
      reportMissingReduction(P, *Loop, Found, C.Location,
                             Last.isFileID() ? after(P, Last)
                                             : SourceLocation());
}

} // namespace offloadcc::rules
