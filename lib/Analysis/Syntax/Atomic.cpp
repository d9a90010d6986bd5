#include "offloadcc/Analysis/Syntax/Atomic.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace offloadcc {
namespace {

const Expr *bare(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  return E ? E->IgnoreImplicit()->IgnoreParenImpCasts() : nullptr;
}

const BinaryOperator *asAssignment(const Stmt *S) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(bare(S));
  return Binary && Binary->getOpcode() == BO_Assign ? Binary : nullptr;
}

std::optional<AtomicOperation> matchUpdate(const Stmt *S) {
  AtomicOperation Result;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(bare(S));
      Unary && Unary->isIncrementDecrementOp()) {
    Result.Target = Unary->getSubExpr();
    Result.Operator = Unary->isIncrementOp() ? BO_Add : BO_Sub;
    Result.CapturesOld = Unary->isPostfix();
    return Result;
  }
  const auto *Store = dyn_cast_or_null<BinaryOperator>(bare(S));
  if (!Store || !Store->isAssignmentOp())
    return std::nullopt;
  Result.Target = Store->getLHS();
  Result.CapturesOld = false;
  if (Store->isCompoundAssignmentOp()) {
    Result.Value = Store->getRHS();
    Result.Operator =
        BinaryOperator::getOpForCompoundAssignment(Store->getOpcode());
    return Result;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(bare(Store->getRHS()));
  if (!Binary || Binary->isAssignmentOp() || Binary->isCommaOp())
    return std::nullopt;
  Result.Operator = Binary->getOpcode();
  Result.ValueFirst = !isSameExpression(Binary->getLHS(), Result.Target);
  Result.Value = Result.ValueFirst ? Binary->getLHS() : Binary->getRHS();
  if (Result.ValueFirst && !isSameExpression(Binary->getRHS(), Result.Target))
    return std::nullopt;
  return Result;
}

std::optional<AtomicOperation> matchWrite(const Stmt *S) {
  const BinaryOperator *Store = asAssignment(S);
  if (!Store)
    return std::nullopt;
  return AtomicOperation{AtomicOperation::Write, Store->getLHS(),
                         Store->getRHS()};
}

/// `{ v = x; x += 1; }`, in either order.
std::optional<AtomicOperation> matchCaptureBlock(const CompoundStmt *Block) {
  if (Block->size() != 2)
    return std::nullopt;
  for (bool ReadsFirst : {true, false}) {
    const BinaryOperator *Load =
        asAssignment(ReadsFirst ? Block->body_front() : Block->body_back());
    const Stmt *Change = ReadsFirst ? Block->body_back() : Block->body_front();
    std::optional<AtomicOperation> Result = matchUpdate(Change);
    if (!Result && ReadsFirst)
      Result = matchWrite(Change);
    if (Load && Result && isSameExpression(Load->getRHS(), Result->Target)) {
      Result->Captured = Load->getLHS();
      Result->CapturesOld = ReadsFirst;
      return Result;
    }
  }
  return std::nullopt;
}

std::optional<AtomicOperation> matchForm(const Construct &Atomic) {
  const Stmt *S = Atomic.Body;
  const auto *Block = dyn_cast<CompoundStmt>(S);
  if (Block && Block->size() == 1)
    S = Block->body_front();
  else if (Block && Atomic.has(ClauseKind::Capture))
    return matchCaptureBlock(Block);
  if (Atomic.has(ClauseKind::Write))
    return matchWrite(S);
  if (!Atomic.has(ClauseKind::Read) && !Atomic.has(ClauseKind::Capture))
    return matchUpdate(S);

  const BinaryOperator *Store = asAssignment(S);
  if (!Store)
    return std::nullopt;
  std::optional<AtomicOperation> Result =
      Atomic.has(ClauseKind::Read)
          ? AtomicOperation{AtomicOperation::Read, bare(Store->getRHS())}
          : matchUpdate(Store->getRHS());
  if (Result)
    Result->Captured = Store->getLHS();
  return Result;
}

} // namespace

std::optional<AtomicOperation> matchAtomic(const Construct &Atomic) {
  std::optional<AtomicOperation> Result = matchForm(Atomic);
  if (Result &&
      (!Result->Target->isGLValue() || Result->Target->refersToBitField()))
    return std::nullopt;
  return Result;
}

const Expr *atomicTargetOf(const Construct &C) {
  std::optional<AtomicOperation> Parts =
      C.Kind == DirectiveKind::Atomic ? matchAtomic(C) : std::nullopt;
  return Parts ? Parts->Target : nullptr;
}

} // namespace offloadcc
