#include "offloadcc/Analysis/Uses.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {

namespace {

/// Trees laid out in order, as walking a list is several times as quick.
class Layouts {
public:
  struct Layout {
    llvm::ArrayRef<const Stmt *> Parts;
    bool HasJump = false;
  };

  Layout of(const Program &P, const Stmt *Root) {
    if (auto Found = Known.find(Root); Found != Known.end())
      return Found->second;
    append(P, Root, /*IsRoot=*/true);
    llvm::ArrayRef<const Stmt *> All = llvm::ArrayRef(Order).copy(Storage);
    for (const Span &Each : Spans)
      Known[Each.Root] = {All.slice(Each.Start, Each.Size), Each.HasJump};
    Order.clear();
    Spans.clear();
    return Known.lookup(Root);
  }

private:
  struct Span {
    const Stmt *Root;
    size_t Start, Size;
    bool HasJump;
  };

  void append(const Program &P, const Stmt *S, bool IsRoot = false) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    size_t Start = Order.size(), JumpsBefore = Jumps;
    Order.push_back(S);
    Jumps += isa<BreakStmt, ContinueStmt, ReturnStmt, CoreturnStmt, GotoStmt,
                 IndirectGotoStmt, LabelStmt, CXXThrowExpr>(S);
    if (isa<SwitchStmt>(S) && P.Markers.contains(S))
      append(P, markedStatement(S));
    else if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      append(P, Captured->getCapturedStmt());
    else
      forEachChild(S, [&](const Stmt *Child) { append(P, Child); });
    if (IsRoot || !isa<Expr>(S) || assignedBy(S))
      Spans.push_back({S, Start, Order.size() - Start, Jumps != JumpsBefore});
  }

  llvm::DenseMap<const Stmt *, Layout> Known;
  llvm::BumpPtrAllocator Storage;
  /// Of the tree that is being laid out.
  std::vector<const Stmt *> Order;
  std::vector<Span> Spans;
  size_t Jumps = 0;
};

/// A use that is neither a plain read nor a plain write lets the variable out.
void addUses(const Program &P, const Stmt *S, bool IsPlain, VariableUses &Uses);

void addUsesOfChildren(const Program &P, const Stmt *S, VariableUses &Uses) {
  const Expr *Target = assignedBy(S);
  if (const VarDecl *Variable = Target ? variableOf(Target) : nullptr)
    Uses.Changed.insert(Variable);
  forEachChild(
      S, [&](const Stmt *Child) { addUses(P, Child, Child == Target, Uses); });
}

void addUses(const Program &P, const Stmt *S, bool IsPlain,
             VariableUses &Uses) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return;
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    return addUses(
        P, Cast->getSubExpr(),
        Cast->getCastKind() == CK_LValueToRValue ||
            Cast->getCastKind() == CK_ToVoid ||
            (Cast->isGLValue() && Cast->getType().isConstQualified()),
        Uses);
  if (const auto *Use = dyn_cast<DeclRefExpr>(S)) {
    if (!IsPlain && Use->getType()->isScalarType() && variableOf(Use) &&
        !Use->getType().isConstQualified())
      Uses.Escaped.insert(variableOf(Use));
  } else if (const auto *E = dyn_cast<Expr>(S);
             IsPlain && E && E->IgnoreParens() != E) {
    addUses(P, E->IgnoreParens(), IsPlain, Uses);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
    addUses(P, Choice->getCond(), /*IsPlain=*/false, Uses);
    addUses(P, Choice->getTrueExpr(), IsPlain, Uses);
    addUses(P, Choice->getFalseExpr(), IsPlain, Uses);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    // A capture by reference matters only if the body changes the variable.
    const VariableUses &Inside = findVariableUses(P, Lambda->getBody());
    for (const VarDecl *Variable : Inside.Changed)
      if (!Inside.Declared.contains(Variable))
        Uses.Escaped.insert(Variable);
    for (const Stmt *Child : S->children())
      addUses(P, Child, /*IsPlain=*/true, Uses);
  } else if (isa<CompoundStmt>(S)) {
    const VariableUses &Inside = findVariableUses(P, S);
    Uses.Declared.set_union(Inside.Declared);
    Uses.Changed.set_union(Inside.Changed);
    Uses.Escaped.set_union(Inside.Escaped);
  } else if (isa<SwitchStmt>(S) && P.Markers.contains(S)) {
    addUses(P, markedStatement(S), /*IsPlain=*/false, Uses);
  } else if (const auto *Captured = dyn_cast<CapturedStmt>(S)) {
    addUses(P, Captured->getCapturedStmt(), /*IsPlain=*/false, Uses);
  } else {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasLocalStorage())
          Uses.Declared.insert(Variable);
    addUsesOfChildren(P, S, Uses);
  }
}

} // namespace

llvm::ArrayRef<const Stmt *> statementsIn(const Program &P, const Stmt *S) {
  return P.memo<Layouts>().of(P, S).Parts;
}

bool mayHoldJump(const Program &P, const Stmt *S) {
  return P.memo<Layouts>().of(P, S).HasJump;
}

void addMentions(const Stmt *S, VariableSet &Found) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(S))
    Found.insert(variableOf(Use));
  forEachChild(S, [&](const Stmt *Child) { addMentions(Child, Found); });
}

bool mentionsVariable(const Stmt *S, const VarDecl *Variable) {
  if (const auto *Use = dyn_cast_or_null<DeclRefExpr>(S))
    return variableOf(Use) == Variable;
  return S && llvm::any_of(S->children(), [&](const Stmt *Child) {
           return mentionsVariable(Child, Variable);
         });
}

const VariableUses &findVariableUses(const Program &P, const Stmt *S) {
  return P.remember(S, [&] {
    VariableUses Uses;
    if (isa_and_nonnull<CompoundStmt>(S))
      addUsesOfChildren(P, S, Uses);
    else
      addUses(P, S, /*IsPlain=*/false, Uses);
    Uses.Changed.set_union(Uses.Escaped);
    return Uses;
  });
}

const Stmt *findExit(const Program &P, const Stmt *Body) {
  if (!mayHoldJump(P, Body))
    return nullptr;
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
