// Follows scalars through statements, to see which values are read before they
// are written.
#include "offloadcc/Analysis/Dependence.h"
#include "offloadcc/Analysis/Uses.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

struct Usage {
  bool Written = false;
  /// The value from before the statements may be read.
  bool Exposed = false;
  /// Used other than to accumulate, and other than under `atomic`.
  bool BeyondReduction = false, BeyondAtomic = false;
  std::optional<ReductionOperator> Operator;
};

class ScalarFlow {
public:
  explicit ScalarFlow(const Program &P) : P(P) {}

  /// \p S may be null. If it is an expression, its value is not used.
  void statement(const Stmt *S);

  llvm::MapVector<const VarDecl *, Usage> Uses;
  /// Written on every way to the current point.
  llvm::DenseSet<const VarDecl *> Assigned;
  /// Covered by a clause at the current point.
  VariableSet Hidden;
  /// Has met a label, or a `case` of a `switch` around the statements.
  bool HasEntry = false;

private:
  void walk(const Stmt *S);
  void maybe(const Stmt *S);
  void branches(const Stmt *Then, const Stmt *Else);
  void construct(const Construct &C);
  Usage *touch(const VarDecl *Variable);
  void use(const VarDecl *Variable, bool Reads, bool Writes);
  void accumulate(const VarDecl *Variable, ReductionOperator Operator);

  const Program &P;
  const VarDecl *AtomicTarget = nullptr;
  llvm::DenseSet<const VarDecl *> AtSwitch;
  bool InSwitch = false;
};

Usage *ScalarFlow::touch(const VarDecl *Variable) {
  if (!Variable || !Variable->getType().getNonReferenceType()->isScalarType() ||
      Hidden.contains(Variable))
    return nullptr;
  Usage &Use = Uses[Variable];
  Use.BeyondAtomic |= Variable != AtomicTarget;
  return &Use;
}

void ScalarFlow::use(const VarDecl *Variable, bool Reads, bool Writes) {
  Usage *Use = touch(Variable);
  if (!Use)
    return;
  Use->BeyondReduction = true;
  Use->Exposed |= Reads && !Assigned.contains(Variable);
  Use->Written |= Writes;
  if (Writes && !Reads)
    Assigned.insert(Variable);
}

void ScalarFlow::accumulate(const VarDecl *Variable,
                            ReductionOperator Operator) {
  Usage *Use = touch(Variable);
  if (!Use)
    return;
  Use->Written = true;
  Use->Exposed |= !Assigned.contains(Variable);
  Use->BeyondReduction |= Use->Operator.value_or(Operator) != Operator;
  Use->Operator = Operator;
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
      if (Listed.Kind == ClauseKind::Reduction && Ref.Dimensions.empty())
        accumulate(variableOf(Ref.Base.Value), Listed.Operator);
      else if (Listed.Kind != ClauseKind::Private &&
               (!C.Body || !Listed.mapsData() || !Ref.Dimensions.empty()))
        walk(Ref.Base.Value);
    }
  }
  Hidden.set_union(variablesIn(C, ClauseKind::Private));
  Hidden.set_union(variablesIn(C, ClauseKind::Reduction));
  if (C.Kind == DirectiveKind::Atomic)
    AtomicTarget = variableOf(atomicTargetOf(P, C));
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
    return accumulate(Fold->Variable, Fold->Operator);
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
  if (const auto *Use = dyn_cast<DeclRefExpr>(S))
    return use(variableOf(Use), /*Reads=*/true, /*Writes=*/false);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (isa<ImplicitCastExpr, ArraySubscriptExpr, IntegerLiteral>(S) ||
      (Binary && !Binary->isAssignmentOp() && !Binary->isLogicalOp()))
    return forEachChild(S, [&](const Stmt *Child) { walk(Child); });
  if (const Construct *C = P.constructAt(S))
    return construct(*C);
  if (const VarDecl *Target = variableOf(assignedBy(S))) {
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
    bool Jumps = false;
    forEachStatement(P, Do->getBody(), [&](const Stmt *Inner) {
      Jumps |= isa<BreakStmt, ContinueStmt>(Inner);
    });
    if (Jumps)
      llvm::set_intersect(Assigned, Entry);
    walk(Do->getCond());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    Before(Switch->getInit());
    Before(Switch->getConditionVariableDeclStmt());
    walk(Switch->getCond());
    llvm::SaveAndRestore Outer(AtSwitch, Assigned);
    llvm::SaveAndRestore Inside(InSwitch, true);
    maybe(Switch->getBody());
  } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    HasEntry |= !InSwitch;
    llvm::set_intersect(Assigned, AtSwitch);
    statement(Case->getSubStmt());
  } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
    HasEntry = true;
    Assigned.clear();
    statement(Label->getSubStmt());
  } else if (isa<CompoundStmt>(S)) {
    llvm::for_each(S->children(), Before);
  } else if (const auto *Captured = dyn_cast<CapturedStmt>(S)) {
    maybe(Captured->getCapturedStmt());
  } else if (const auto *Block = dyn_cast<StmtExpr>(S)) {
    for (const Stmt *Child : Block->getSubStmt()->body())
      walk(Child);
  } else {
    // After its first operand, such a node may skip the others.
    bool Skips = isa<AbstractConditionalOperator, LambdaExpr, CXXForRangeStmt,
                     CXXTryStmt, ChooseExpr, GenericSelectionExpr>(S) ||
                 (Binary && Binary->isLogicalOp());
    for (const Stmt *Child : S->children()) {
      auto Entry = Skips ? Assigned : decltype(Assigned)();
      walk(Child);
      if (Skips)
        llvm::set_intersect(Assigned, Entry);
    }
  }
}

/// Whether a `break` or `continue` in \p S may go to a place outside it.
bool mayJumpOut(const Program &P, const Stmt *S) {
  if (!S || isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S) ||
      !mayHoldJump(P, S))
    return false;
  return isa<BreakStmt, ContinueStmt>(S) ||
         llvm::any_of(S->children(),
                      [&](const Stmt *Child) { return mayJumpOut(P, Child); });
}

/// What one statement does with the scalars' values from before it.
struct Passage {
  VariableSet Exposed;
  llvm::DenseSet<const VarDecl *> Assigned;
  /// A label or a `case` in it may be reached without what comes before it.
  bool HasEntry;
};

const Passage &flowThrough(const Program &P, const Stmt *S) {
  return P.remember(S, [&] {
    ScalarFlow Flow(P);
    Flow.statement(S);
    Passage Result{{}, std::move(Flow.Assigned), Flow.HasEntry};
    for (const auto &[Variable, Use] : Flow.Uses)
      if (Use.Exposed)
        Result.Exposed.insert(Variable);
    return Result;
  });
}

/// The variables that a pointer, a reference, a lambda or a `goto` could lead
/// to a read of, which the order of the statements does not show.
VariableSet findHiddenReads(const Program &P, const FunctionDecl *Function) {
  const Stmt *Body = Function->getBody();
  VariableSet Hidden = findVariableUses(P, Body).Escaped;
  llvm::SetVector<const Stmt *> Reentered;
  forEachStatement(P, Body, [&](const Stmt *S) {
    if (isa<GotoStmt, IndirectGotoStmt>(S))
      Reentered.insert(Body);
    else if (isa<LabelStmt>(S))
      Reentered.insert(P.parent(S, Function));
    else if (isa<LambdaExpr>(S))
      addMentions(S, Hidden);
    else if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Other = dyn_cast<VarDecl>(D);
            Other && Other->getType()->isReferenceType())
          Hidden.insert(variableOf(Other->getInit()));
  });
  for (const Stmt *S : Reentered)
    Hidden.set_union(flowThrough(P, S).Exposed);
  return Hidden;
}

LoopScalars findLoopScalars(const Program &P, const CountedLoop &Loop,
                            const FunctionDecl *Function) {
  const VariableUses &Body = findVariableUses(P, Loop.For->getBody());
  ScalarFlow Flow(P);
  Flow.Hidden = Body.Declared;
  Flow.Hidden.insert(Loop.Index->getCanonicalDecl());
  if (const Construct *Own = loopDirectiveOf(P, Loop.For, Function)) {
    Flow.Hidden.set_union(variablesIn(*Own, ClauseKind::Private));
    Flow.Hidden.set_union(variablesIn(*Own, ClauseKind::Reduction));
  }
  Flow.statement(Loop.For->getBody());

  LoopScalars Result;
  for (const auto &[Variable, Use] : Flow.Uses) {
    bool Escapes = Body.Escaped.contains(Variable);
    if (!Use.Written && !Escapes)
      continue;
    if (!Use.BeyondAtomic)
      Result.Atomic.push_back(Variable);
    else if (!Use.Exposed)
      Result.Private.push_back(Variable);
    else if (!Use.BeyondReduction)
      Result.Reductions.push_back({Variable, *Use.Operator});
    else
      Result.Carried.push_back(Variable);
  }
  return Result;
}

} // namespace

const LoopScalars &classifyScalars(const Program &P, const CountedLoop &Loop,
                                   const FunctionDecl *Function) {
  return P.remember(Loop.For,
                    [&] { return findLoopScalars(P, Loop, Function); });
}

bool isLiveAfter(const Program &P, const VarDecl *Variable, const Stmt *S,
                 const FunctionDecl *Function) {
  if (!Variable->hasLocalStorage() || !Variable->getType()->isScalarType() ||
      Variable->getParentFunctionOrMethod() != Function ||
      P.remember(Function, [&] {
         return findHiddenReads(P, Function);
       }).contains(Variable))
    return true;
  // Whether the next statement reads the old value; keeps IsAssigned current.
  auto StepReads = [&](const Stmt *Next, bool &IsAssigned) {
    const Passage &Flow = flowThrough(P, Next);
    IsAssigned &= !Flow.HasEntry;
    bool ReadsOld = !IsAssigned && Flow.Exposed.contains(Variable);
    IsAssigned |= Flow.Assigned.contains(Variable);
    return ReadsOld;
  };
  auto Reads = [&](std::initializer_list<const Stmt *> Parts) {
    bool IsAssigned = false;
    return llvm::any_of(
        Parts, [&](const Stmt *Part) { return StepReads(Part, IsAssigned); });
  };
  bool Jumped = mayJumpOut(P, S);
  while (const Stmt *Parent = P.parent(S, Function)) {
    if (const auto *Block = dyn_cast<CompoundStmt>(Parent)) {
      bool IsAssigned = false;
      for (const Stmt *Next : llvm::make_range(
               std::next(llvm::find(Block->body(), S)), Block->body_end())) {
        if (StepReads(Next, IsAssigned))
          return true;
        Jumped |= mayJumpOut(P, Next);
        if (IsAssigned && !Jumped)
          return false;
      }
      // Each execution of the block makes a new variable.
      for (const Stmt *Child : Block->body())
        if (const auto *Declaration = dyn_cast<DeclStmt>(Child);
            Declaration && llvm::is_contained(Declaration->decls(), Variable))
          return false;
    } else if (const auto *For = dyn_cast<ForStmt>(Parent)) {
      if (Reads({For->getInc(), For->getCond(), For->getBody()}))
        return true;
    } else if (const auto *Do = dyn_cast<DoStmt>(Parent)) {
      if (Reads({Do->getCond(), Do->getBody()}))
        return true;
    } else if (isa<WhileStmt, CXXForRangeStmt, CXXTryStmt, Expr>(Parent)) {
      if (Reads({Parent}))
        return true;
    }
    S = Parent;
  }
  return false;
}

} // namespace offloadcc
