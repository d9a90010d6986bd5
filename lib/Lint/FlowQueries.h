// Questions about single directives, statements and accesses, for the walk in
// DataFlow.cpp.
#ifndef OFFLOADCC_LINT_FLOWQUERIES_H
#define OFFLOADCC_LINT_FLOWQUERIES_H

#include "FileFacts.h"

namespace offloadcc::rules {

/// The `async` or `signal` clause, or null.
const Clause *queueOf(const Construct &C);

bool isConditional(const Construct &C);

bool startsAtZero(const Program &P, const Listing &Item);

/// Whether some clause in or on \p Region has \p Variable.
bool isListedBy(const Construct &Region, ClauseKind Kind,
                const clang::VarDecl *Variable);

bool isLoopIndex(const Program &P, const Construct &Region,
                 const clang::VarDecl *Variable);

/// The call that \p S is, perhaps with a number as its result, or null.
const clang::CallExpr *soleCall(const clang::Stmt *S);

/// The block that \p S hands to the C library to be read, or null.
const clang::Expr *blockReadBy(const clang::Stmt *S);

bool isAsynchronous(const Program &P, const Construct &C);

/// Whether two queues or signals are certainly not the same.
bool areDistinct(const Program &P, const clang::Expr *A, const clang::Expr *B);

/// Whether \p One, the first access to its data in the text, also comes first
/// when the code runs. A guard or a triangular loop may put it off until after
/// a write.
bool comesFirstInEachRun(const Symbols &Table, const Access &One);

/// Whether every write through \p From reads its own target first, as `h[k] +=
/// 1` does, and there is one.
bool isOnlyAccumulated(const Program &P, const AccessList &Found,
                       const Origin *From, const clang::FunctionDecl *Function);

/// The least value of a subscript, if that is a constant.
std::optional<int64_t> startOf(const Symbols &Table, Polynomial Index);

/// Whether the host plainly reads something that the device wrote, and not a
/// boundary, another member or its own share of the array.
bool overlap(const Symbols &Device, const Access &Write, const Symbols &Host,
             const Access &Read);

} // namespace offloadcc::rules

#endif
