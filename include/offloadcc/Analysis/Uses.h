// Syntactic questions about how statements use variables.
#ifndef OFFLOADCC_ANALYSIS_USES_H
#define OFFLOADCC_ANALYSIS_USES_H

#include "offloadcc/Directive/Program.h"
#include "llvm/ADT/SetVector.h"

namespace offloadcc {

using VariableSet = llvm::SmallSetVector<const clang::VarDecl *, 8>;

/// \p S and all below it, parents first. Leaves out the operands of directives
/// and of `sizeof`.
llvm::ArrayRef<const clang::Stmt *> statementsIn(const Program &P,
                                                 const clang::Stmt *S);

void forEachStatement(const Program &P, const clang::Stmt *S, auto Visit) {
  for (const clang::Stmt *Part : statementsIn(P, S))
    Visit(Part);
}

/// Adds each variable that \p S names.
void addMentions(const clang::Stmt *S, VariableSet &Found);
bool mentionsVariable(const clang::Stmt *S, const clang::VarDecl *Variable);

/// The operand that \p S assigns, increments or decrements, or null.
inline const clang::Expr *assignedBy(const clang::Stmt *S) {
  if (const auto *Binary = llvm::dyn_cast<clang::BinaryOperator>(S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  const auto *Unary = llvm::dyn_cast<clang::UnaryOperator>(S);
  return Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
                                                  : nullptr;
}

/// False if \p S has no label, `throw`, or statement that jumps. Quick.
bool mayHoldJump(const Program &P, const clang::Stmt *S);

struct VariableUses {
  VariableSet Declared;
  /// Scalars that are assigned, or that escape.
  VariableSet Changed;
  /// Scalars that a pointer or a reference may come to change.
  VariableSet Escaped;
};

const VariableUses &findVariableUses(const Program &P, const clang::Stmt *S);

/// Whether a `goto` or `return` leaves \p Body, or a `break` the loop that it
/// is the body of. Gives that statement.
const clang::Stmt *findExit(const Program &P, const clang::Stmt *Body);

/// The directive with a `loop` that stands before \p Loop, or null.
const Construct *loopDirectiveOf(const Program &P, const clang::Stmt *Loop,
                                 const clang::FunctionDecl *Function);

/// The variables that \p Clauses of one kind start from.
VariableSet variablesIn(const Directive &Clauses, ClauseKind Kind);

/// The `x` of an `atomic` construct, or null.
const clang::Expr *atomicTargetOf(const Program &P, const Construct &Atomic);

/// Whether \p Call is to `min`, `fmax` or their kin in the standard library.
std::optional<ReductionOperator> extremeCalled(const clang::CallExpr &Call);

/// A statement that only folds values into a scalar.
struct Accumulation {
  const clang::VarDecl *Variable;
  ReductionOperator Operator;
  /// These do not mention the variable.
  std::vector<const clang::Expr *> Operands;
};

std::optional<Accumulation> matchAccumulation(const Program &P,
                                              const clang::Stmt *S);

} // namespace offloadcc

#endif
