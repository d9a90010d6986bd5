#include "offloadcc/Analysis/Uses.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {

void forEachStatement(const Program &P, const Stmt *S,
                      llvm::function_ref<void(const Stmt *)> Visit) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return;
  Visit(S);
  if (isa<SwitchStmt>(S) && P.Markers.contains(S))
    return forEachStatement(P, markedStatement(S), Visit);
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    return forEachStatement(P, Captured->getCapturedStmt(), Visit);
  for (const Stmt *Child : S->children())
    forEachStatement(P, Child, Visit);
}

bool mentionsVariable(const Stmt *S, const VarDecl *Variable) {
  if (const auto *Use = dyn_cast_or_null<DeclRefExpr>(S))
    return variableOf(Use) == Variable;
  return S && llvm::any_of(S->children(), [&](const Stmt *Child) {
           return mentionsVariable(Child, Variable);
         });
}

const Expr *assignedBy(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  return Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
                                                  : nullptr;
}

VariableUses findVariableUses(const Program &P, const Stmt *S) {
  VariableUses Uses;
  // A use that is neither a plain read nor a plain write lets the variable out.
  llvm::SmallPtrSet<const Stmt *, 32> Plain;
  forEachStatement(P, S, [&](const Stmt *Node) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(Node)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasLocalStorage())
          Uses.Declared.insert(Variable);
    } else if (const Expr *Target = assignedBy(Node)) {
      Plain.insert(Target->IgnoreParens());
      if (const VarDecl *Variable = variableOf(Target))
        Uses.Changed.insert(Variable);
    } else if (const auto *Cast = dyn_cast<CastExpr>(Node)) {
      if (Cast->getCastKind() == CK_LValueToRValue ||
          Cast->getCastKind() == CK_ToVoid ||
          (Cast->isGLValue() && Cast->getType().isConstQualified()))
        Plain.insert(Cast->getSubExpr()->IgnoreParens());
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Node)) {
      if (Plain.contains(Choice))
        Plain.insert({Choice->getTrueExpr()->IgnoreParens(),
                      Choice->getFalseExpr()->IgnoreParens()});
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
      // A capture by reference matters only if the body changes the variable.
      Plain.insert_range(Lambda->capture_inits());
      VariableUses Inside = findVariableUses(P, Lambda->getBody());
      Inside.Changed.set_subtract(Inside.Declared);
      Uses.Escaped.set_union(Inside.Changed);
    } else if (const auto *Use = dyn_cast<DeclRefExpr>(Node)) {
      if (!Plain.contains(Use) && variableOf(Use) &&
          Use->getType()->isScalarType() && !Use->getType().isConstQualified())
        Uses.Escaped.insert(variableOf(Use));
    }
  });
  Uses.Changed.set_union(Uses.Escaped);
  return Uses;
}

const Stmt *findExit(const Program &P, const Stmt *Body) {
  llvm::SmallPtrSet<const Stmt *, 8> Harmless;
  llvm::SmallVector<const Stmt *> Jumps;
  forEachStatement(P, Body, [&](const Stmt *S) {
    bool TakesBreak = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S) ||
                      (isa<SwitchStmt>(S) && !P.Markers.contains(S));
    if (TakesBreak || isa<LambdaExpr>(S))
      forEachStatement(P, S, [&](const Stmt *Inner) {
        if (isa<BreakStmt>(Inner) || (!TakesBreak && isa<ReturnStmt>(Inner)))
          Harmless.insert(Inner);
      });
    else if (isa<LabelStmt>(S))
      Harmless.insert(S);
    else if (isa<BreakStmt, ReturnStmt, GotoStmt, IndirectGotoStmt,
                 CXXThrowExpr>(S))
      Jumps.push_back(S);
  });
  for (const Stmt *Jump : Jumps) {
    const auto *Goto = dyn_cast<GotoStmt>(Jump);
    if (!Harmless.contains(Goto ? Goto->getLabel()->getStmt() : Jump))
      return Jump;
  }
  return nullptr;
}

const Construct *loopDirectiveOf(const Program &P, const Stmt *Loop,
                                 const FunctionDecl *Function) {
  for (const Stmt *Outer = P.parent(Loop, Function);
       isa_and_nonnull<DefaultStmt, AttributedStmt, SwitchStmt>(Outer);
       Outer = P.parent(Outer, Function))
    if (const Construct *C = P.constructAt(Outer); C && C->HasLoop)
      return C;
  return nullptr;
}

VariableSet variablesIn(const Directive &Clauses, ClauseKind Kind) {
  VariableSet Result;
  for (const Clause &C : Clauses.all(Kind))
    for (const DataRef &Ref : C.Refs)
      if (const VarDecl *Variable = variableOf(Ref.Base.Value))
        Result.insert(Variable);
  return Result;
}

const Expr *atomicTargetOf(const Program &P, const Construct &Atomic) {
  std::vector<const Stmt *> Assignments;
  forEachStatement(P, Atomic.Body, [&](const Stmt *S) {
    if (assignedBy(S))
      Assignments.push_back(S);
  });
  if (Assignments.empty())
    return nullptr;
  const auto *First = dyn_cast<BinaryOperator>(Assignments.front());
  if (Atomic.has(ClauseKind::Read))
    return First ? First->getRHS()->IgnoreParenImpCasts() : nullptr;
  if (Atomic.has(ClauseKind::Capture) && Assignments.size() > 1 && First &&
      First->getOpcode() == BO_Assign) {
    // `v = x++` and `{v = x; x++;}`, unlike `{x = x + 1; v = x;}`.
    const Expr *Second = assignedBy(Assignments[1]);
    if (First->getRHS()->IgnoreParenImpCasts() == Assignments[1] ||
        isSameExpression(First->getRHS(), Second))
      return Second;
  }
  return assignedBy(Assignments.front());
}

std::optional<ReductionOperator> extremeCalled(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || Call.getNumArgs() != 2 ||
      !(Callee->getBuiltinID() || Callee->isInStdNamespace()) ||
      !Call.getArg(1)->getType()->isArithmeticType())
    return std::nullopt;
  StringRef Name = Callee->getName();
  Name.consume_front("__builtin_");
  if (llvm::is_contained({"max", "fmax", "fmaxf", "fmaxl"}, Name))
    return ReductionOperator::Max;
  if (llvm::is_contained({"min", "fmin", "fminf", "fminl"}, Name))
    return ReductionOperator::Min;
  return std::nullopt;
}

} // namespace offloadcc
