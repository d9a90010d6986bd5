// Follows an object up through the expressions around its name, and into the
// functions that it is handed to, to see what becomes of it.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_USECONTEXT_H
#define OFFLOADCC_ANALYSIS_SYNTAX_USECONTEXT_H

#include "offloadcc/Analysis/Syntax/Uses.h"

namespace offloadcc {

/// The statements around an expression, innermost last. A null one is a member
/// that the expression initialises.
using Ancestry = llvm::ArrayRef<const clang::Stmt *>;

/// The use of \p Variable, which is null for a member and for `this`, at \p E.
Use describeUse(const Program &P, const clang::Expr *E,
                const clang::VarDecl *Variable, Ancestry Ancestors);

} // namespace offloadcc

#endif
