// -Woffload-missing-reduction.
#include "Rules.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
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

/// Whether \p Callee, which may be null, does more than compute.
bool maySynchronise(const Program &P, const FunctionDecl *Callee) {
  const Stmt *Body = Callee ? Callee->getBody() : nullptr;
  return !Body ? !Callee || !Callee->getBuiltinID() ||
                     llvm::any_of(Callee->parameters(),
                                  [](const ParmVarDecl *Each) {
                                    return isDataPointer(Each->getType());
                                  })
               : collectUses(P, Body).hasOpaqueCall();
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
    else if (Call && maySynchronise(P, Call->getDirectCallee()) &&
             !(Update && llvm::is_contained(statementsIn(P, Update), S)))
      (Update ? MayUnlock : MayLock) = true;
  });
  return MayLock && MayUnlock;
}

/// \p Team is the `parallel` directive: \p Directive itself, or one around it.
void lintOpenMPLoop(const Program &P, const OMPExecutableDirective &Directive,
                    const OMPExecutableDirective &Team,
                    const FunctionDecl *Function) {
  std::optional<CountedLoop> Loop = matchCountedLoop(Directive.getRawStmt());
  if (!Loop)
    return;
  bool Synchronises = false;
  forEachStatement(P, Loop->For, [&](const Stmt *S) {
    Synchronises |= isa<OMPExecutableDirective>(S);
  });
  if (Synchronises)
    return;
  for (const ScalarReduction &Found :
       classifyScalars(P, *Loop, Function).Reductions) {
    bool Listed = Found.Variable->hasAttr<OMPThreadPrivateDeclAttr>() ||
                  Found.Variable->getTLSKind() != VarDecl::TLS_None ||
                  collectUses(P, &Team).Locals.contains(Found.Variable);
    for (const OMPClause *Clause :
         llvm::concat<OMPClause *const>(Directive.clauses(), Team.clauses()))
      if (!isa<OMPSharedClause>(Clause))
        for (const Stmt *Item : Clause->children())
          Listed |= mentionsVariable(Item, Found.Variable);
    // The directive ends at its newline, which may come after a comment.
    if (!Listed && !mayBeUnderLock(P, *Loop, Found.Variable))
      reportMissingReduction(
          P, *Loop, Found, Directive.getBeginLoc(),
          Directive.getNumClauses() > 0
              ? after(P, Directive.clauses().back()->getEndLoc())
              : SourceLocation());
  }
}

bool isDeclaredParallel(const Construct &Loop) {
  const Construct *Region = Loop.compute();
  if (Loop.has(ClauseKind::Seq) || Loop.has(ClauseKind::Auto) ||
      (Region && Region->Kind == DirectiveKind::Serial))
    return false;
  // In `kernels`, finding reductions is the compiler's job.
  return Region ? Region->Kind == DirectiveKind::Parallel
                : Loop.has(ClauseKind::Vector) || Loop.has(ClauseKind::Worker);
}

/// Whether the clauses around \p Loop, or its place, account for \p Variable.
bool isAccountedFor(const Program &P, const Construct &Loop,
                    const VarDecl *Variable) {
  bool IsOutermost = true, IsGangPrivate = false;
  for (const Construct *Outer = &Loop; Outer; Outer = Outer->Parent) {
    if (variablesIn(*Outer, ClauseKind::Reduction).contains(Variable))
      return true;
    if (Outer != &Loop && Outer->HasLoop && isDeclaredParallel(*Outer)) {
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
  bool HasLanes = Loop.has(ClauseKind::Vector) || Loop.has(ClauseKind::Worker);
  return IsGangPrivate && !HasLanes &&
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
                    C.has(ClauseKind::Worker) || C.has(ClauseKind::Vector) ||
                    (C.Parent == Region && !Region->HasLoop);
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
  if (C.Kind == DirectiveKind::Offload)
    forEachStatement(P, C.Body, [&](const Stmt *S) {
      const auto *Team = dyn_cast<OMPExecutableDirective>(S);
      if (isa<OMPParallelForDirective, OMPParallelForSimdDirective>(S))
        lintOpenMPLoop(P, *Team, *Team, C.Function);
      else if (isa<OMPParallelDirective>(S))
        forEachStatement(P, S, [&](const Stmt *Inner) {
          if (isa<OMPForDirective, OMPForSimdDirective>(Inner))
            lintOpenMPLoop(P, *cast<OMPExecutableDirective>(Inner), *Team,
                           C.Function);
        });
    });
  if (!C.HasLoop || !isDeclaredParallel(C))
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
