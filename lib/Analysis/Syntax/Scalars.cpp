// Follows scalars through statements, to see which values are read before they
// are written.
#include "offloadcc/Analysis/Syntax/Scalars.h"
#include "offloadcc/Analysis/Syntax/Atomic.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

struct ScalarUse {
  bool Written = false;
  /// The value from before the statements may be read.
  bool Exposed = false;
  /// Used other than to accumulate, and other than under `atomic`.
  bool BeyondReduction = false, BeyondAtomic = false;
  std::optional<ReductionOperator> Operator;
  Regrouping Freedom = Regrouping::InAnyOrder;
  std::optional<bool> SkipsNaN;
};

class ScalarFlow {
public:
  explicit ScalarFlow(const Program &P) : P(P) {}

  /// \p S may be null. If it is an expression, its value is not used.
  void statement(const Stmt *S);

  llvm::MapVector<const VarDecl *, ScalarUse> Uses;
  /// Written on every way to the current point.
  llvm::DenseSet<const VarDecl *> Assigned;
  /// Covered by a clause at the current point.
  VariableSet Hidden;
  /// The names that have been met, and those of them that were assigned.
  llvm::DenseSet<const Expr *> Seen, Stored;

private:
  void walk(const Stmt *S);
  void maybe(const Stmt *S);
  void branches(const Stmt *Then, const Stmt *Else);
  void construct(const Construct &C);
  ScalarUse *touch(const VarDecl *Variable);
  void use(const VarDecl *Variable, bool Reads, bool Writes);
  ScalarUse *accumulate(const VarDecl *Variable, ReductionOperator Operator);

  const Program &P;
  const VarDecl *AtomicTarget = nullptr;
  llvm::DenseSet<const VarDecl *> AtSwitch;
};

ScalarUse *ScalarFlow::touch(const VarDecl *Variable) {
  if (!Variable || !Variable->getType().getNonReferenceType()->isScalarType() ||
      Hidden.contains(Variable))
    return nullptr;
  ScalarUse &Use = Uses[Variable];
  Use.BeyondAtomic |= Variable != AtomicTarget;
  return &Use;
}

void ScalarFlow::use(const VarDecl *Variable, bool Reads, bool Writes) {
  ScalarUse *Use = touch(Variable);
  if (!Use)
    return;
  Use->BeyondReduction = true;
  Use->Exposed |= Reads && !Assigned.contains(Variable);
  Use->Written |= Writes;
  if (Writes && !Reads)
    Assigned.insert(Variable);
}

ScalarUse *ScalarFlow::accumulate(const VarDecl *Variable,
                                  ReductionOperator Operator) {
  ScalarUse *Use = touch(Variable);
  if (!Use)
    return nullptr;
  Use->Written = true;
  Use->Exposed |= !Assigned.contains(Variable);
  Use->BeyondReduction |= Use->Operator.value_or(Operator) != Operator;
  Use->Operator = Operator;
  return Use;
}

void ScalarFlow::maybe(const Stmt *S) {
  auto Before = Assigned;
  statement(S);
  llvm::set_intersect(Assigned, Before);
}

void ScalarFlow::branches(const Stmt *Then, const Stmt *Else) {
  auto Other = Assigned;
  statement(Then);
  std::swap(Other, Assigned);
  statement(Else);
  llvm::set_intersect(Assigned, Other);
}

void ScalarFlow::construct(const Construct &C) {
  VariableSet WasHidden = Hidden;
  for (const Clause &Listed : C.Clauses) {
    for (const Operand &Argument : Listed.Arguments)
      walk(Argument.Value);
    walk(Listed.With.Length.Value);
    for (const DataRef &Ref : Listed.Refs) {
      for (const Dimension &Bounds : Ref.Dimensions)
        for (const Operand *Part : {&Bounds.Start, &Bounds.Length})
          walk(Part->Value);
      if (Listed.Kind == ClauseKind::Reduction && Ref.Dimensions.empty()) {
        if (ScalarUse *Use =
                accumulate(variableOf(Ref.Base.Value), Listed.Operator))
          Use->SkipsNaN = false;
      } else if (Listed.Kind != ClauseKind::Private &&
                 (!C.Body || !Listed.mapsData() || !Ref.Dimensions.empty()))
        walk(Ref.Base.Value);
    }
  }
  Hidden.set_union(variablesIn(C, ClauseKind::Private));
  Hidden.set_union(variablesIn(C, ClauseKind::Reduction));
  if (C.Kind == DirectiveKind::Atomic)
    AtomicTarget = variableOf(atomicTargetOf(C));
  // What a region assigns may be a copy of its own.
  if (C.isCompute())
    maybe(C.Body);
  else
    statement(C.Body);
  AtomicTarget = nullptr;
  Hidden = WasHidden;
}

void ScalarFlow::statement(const Stmt *S) {
  if (!S)
    return;
  if (std::optional<Accumulation> Fold = matchAccumulation(P, S)) {
    for (const Expr *Operand : Fold->Operands)
      walk(Operand);
    // The statement repeats its operands only to compare them.
    for (const Use &U : collectUses(P, S).Variables) {
      Seen.insert(U.Where);
      if (U.Variable == Fold->Variable)
        Stored.insert(U.Where);
    }
    if (ScalarUse *Use = accumulate(Fold->Variable, Fold->Operator)) {
      bool IsMixed = Use->SkipsNaN.value_or(Fold->SkipsNaN) != Fold->SkipsNaN;
      Use->Freedom =
          IsMixed ? Regrouping::Never : std::max(Use->Freedom, Fold->Freedom);
      Use->SkipsNaN = Fold->SkipsNaN && !IsMixed;
    }
    return;
  }
  if (const auto *Comma = dyn_cast<BinaryOperator>(S);
      Comma && Comma->isCommaOp()) {
    statement(Comma->getLHS());
    return statement(Comma->getRHS());
  }
  walk(S);
}

void ScalarFlow::walk(const Stmt *S) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    Seen.insert(Name);
    return use(variableOf(Name), /*Reads=*/true, /*Writes=*/false);
  }
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (isa<ImplicitCastExpr, ArraySubscriptExpr, IntegerLiteral>(S) ||
      (Binary && !Binary->isAssignmentOp() && !Binary->isLogicalOp()))
    return forEachChild(S, [&](const Stmt *Child) { walk(Child); });
  if (const Construct *C = P.constructAt(S))
    return construct(*C);
  if (const VarDecl *Target = variableOf(assignedBy(S))) {
    Seen.insert(assignedBy(S)->IgnoreParenImpCasts());
    Stored.insert(assignedBy(S)->IgnoreParenImpCasts());
    if (Binary)
      walk(Binary->getRHS());
    return use(Target, !Binary || Binary->isCompoundAssignmentOp(), true);
  }
  auto Before = [&](const Stmt *Part) { statement(Part); };
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    Before(If->getInit());
    Before(If->getConditionVariableDeclStmt());
    walk(If->getCond());
    branches(If->getThen(), If->getElse());
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    Before(For->getInit());
    Before(For->getConditionVariableDeclStmt());
    walk(For->getCond());
    maybe(For->getBody());
    maybe(For->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    Before(While->getConditionVariableDeclStmt());
    walk(While->getCond());
    maybe(While->getBody());
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    auto Entry = Assigned;
    statement(Do->getBody());
    if (jumpsOf(P, Do->getBody()).certain())
      llvm::set_intersect(Assigned, Entry);
    walk(Do->getCond());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    Before(Switch->getInit());
    Before(Switch->getConditionVariableDeclStmt());
    walk(Switch->getCond());
    llvm::SaveAndRestore Outer(AtSwitch, Assigned);
    maybe(Switch->getBody());
  } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    llvm::set_intersect(Assigned, AtSwitch);
    statement(Case->getSubStmt());
  } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
    Assigned.clear();
    statement(Label->getSubStmt());
  } else if (isa<CompoundStmt>(S)) {
    llvm::for_each(S->children(), Before);
  } else if (const auto *Simd = dyn_cast<OMPSimdDirective>(S)) {
    // A reduction adds to the old value. The loop's body shows its operator.
    for (const auto *Clause : Simd->getClausesOfKind<OMPReductionClause>())
      for (const Expr *Listed : Clause->varlist())
        if (ScalarUse *Use = touch(variableOf(Listed))) {
          Use->Exposed |= !Assigned.contains(variableOf(Listed));
          Seen.insert(Listed);
          Stored.insert(Listed);
        }
    maybe(Simd->getRawStmt());
  } else if (const auto *Captured = dyn_cast<CapturedStmt>(S)) {
    maybe(Captured->getCapturedStmt());
  } else if (const auto *Block = dyn_cast<StmtExpr>(S)) {
    for (const Stmt *Child : Block->getSubStmt()->body())
      walk(Child);
  } else {
    // Any other node may skip some of its operands.
    bool Skips = !isa<DeclStmt, AttributedStmt, ParenExpr, FullExpr, CastExpr,
                      UnaryOperator, MemberExpr, CallExpr>(S) &&
                 !assignedBy(S);
    for (const Stmt *Child : S->children()) {
      auto Entry = Skips ? Assigned : decltype(Assigned)();
      walk(Child);
      if (Skips)
        llvm::set_intersect(Assigned, Entry);
    }
  }
}

LoopScalars findLoopScalars(const Program &P, const ForStmt *For,
                            const FunctionDecl *Function) {
  const Uses &Body = collectUses(P, For->getBody());
  ScalarFlow Flow(P);
  Flow.Hidden = Body.Locals;
  Flow.Hidden.insert(matchCountedLoop(For)->Index->getCanonicalDecl());
  if (const Construct *Own = loopDirectiveOf(P, For, Function)) {
    Flow.Hidden.set_union(variablesIn(*Own, ClauseKind::Private));
    Flow.Hidden.set_union(variablesIn(*Own, ClauseKind::Reduction));
  }
  Flow.statement(For->getBody());

  // What the walk did not see, as in a type or in `(c ? x : y) = 0`, may come
  // before any assignment.
  for (const Use &U : Body.Variables) {
    bool IsMissed = U.How == Effect::Write ? !Flow.Stored.contains(U.Where)
                                           : !Flow.Seen.contains(U.Where);
    if (!IsMissed || U.How == Effect::Unevaluated || U.IsOnlyListed ||
        Flow.Hidden.contains(U.Variable) ||
        !objectType(U.Variable)->isScalarType())
      continue;
    ScalarUse &Use = Flow.Uses[U.Variable];
    Use.Exposed |= !Flow.Seen.contains(U.Where);
    Use.BeyondReduction = Use.BeyondAtomic = true;
    Use.Written |= U.mayWrite();
  }

  LoopScalars Result;
  for (const auto &[Variable, Use] : Flow.Uses) {
    bool Escapes = Body.Escaped.contains(Variable);
    if ((!Use.Written && !Escapes) ||
        (isa<ParmVarDecl>(Variable) && Body.Declared.contains(Variable)))
      continue;
    if (!Use.BeyondAtomic)
      Result.Atomic.push_back(Variable);
    else if (!Use.Exposed)
      Result.Private.push_back(Variable);
    else if (!Use.BeyondReduction && !Escapes)
      Result.Reductions.push_back(
          {Variable, *Use.Operator, Use.Freedom, Use.SkipsNaN.value_or(false)});
    else
      Result.Carried.push_back(Variable);
  }
  return Result;
}

} // namespace

const LoopScalars &classifyScalars(const Program &P, const CountedLoop &Loop,
                                   const FunctionDecl *Function) {
  return P.remember<findLoopScalars>(Loop.For, Function);
}

} // namespace offloadcc
