// Walks over statements, and what surrounds them.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_STATEMENTS_H
#define OFFLOADCC_ANALYSIS_SYNTAX_STATEMENTS_H

#include "offloadcc/Directive/Program.h"
#include "clang/AST/StmtCXX.h"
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

inline bool isLoop(const clang::Stmt *S) {
  return llvm::isa<clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt,
                   clang::DoStmt>(S);
}

/// False if \p S has nothing that jumps or can be jumped to. Quick.
bool mayHoldJump(const Program &P, const clang::Stmt *S);

/// The directive with a `loop` that stands before \p Loop, or null.
const Construct *loopDirectiveOf(const Program &P, const clang::Stmt *Loop,
                                 const clang::FunctionDecl *Function);

/// The variables that the clauses of one kind list, whole or as a section.
VariableSet variablesIn(const Directive &Clauses, ClauseKind Kind);

/// The declarations in the scopes around \p S, outermost first, without the
/// function's parameters.
std::vector<const clang::NamedDecl *>
localDeclarations(const Program &P, const clang::Stmt *S,
                  const clang::FunctionDecl *Function);

/// The variable that \p Name means at \p Where, or null.
const clang::VarDecl *findVariable(const Program &P, llvm::StringRef Name,
                                   const Construct &Where);

} // namespace offloadcc

#endif
