// Loops whose trip count is known on entry.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_COUNTEDLOOP_H
#define OFFLOADCC_ANALYSIS_SYNTAX_COUNTEDLOOP_H

#include "offloadcc/Directive/Program.h"
#include "clang/AST/Expr.h"

namespace offloadcc {

/// `for (Index = First; Index < Bound; Index += Step)`, however it is spelled.
/// The index is an integer, a pointer or a random-access iterator.
struct CountedLoop {
  const clang::ForStmt *For;
  const clang::VarDecl *Index;
  /// These keep their implicit conversions. A null Step is 1.
  const clang::Expr *First, *Bound, *Step;
  /// With the index on the left: LT, LE, GT, GE or NE.
  clang::BinaryOperatorKind Comparison;
  /// `--` or `-=`.
  bool Subtracts;
};

/// Looks at the header alone: the body may still leave the loop, or write the
/// index or the bound. \p S may be null.
std::optional<CountedLoop> matchCountedLoop(const clang::Stmt *S);

/// Whether valid code can take an integer index past an end of its type, or of
/// the type that it is compared in, as `for (unsigned i = n; i > 0; i -= 2)`
/// can. Not so for `int`, whose overflow is undefined.
bool indexMayWrap(const clang::ASTContext &Context, const CountedLoop &Loop);

/// Whether Clang 22 runs no iteration of a collapsed OpenMP nest that has \p
/// Loop in it. Icc/CollapsedLoops.cpp says why.
bool isMiscountedWhenCollapsed(const clang::ASTContext &Context,
                               const CountedLoop &Loop);

} // namespace offloadcc

#endif
