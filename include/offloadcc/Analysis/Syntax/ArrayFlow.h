// Whether two names may stand for one array of pointers or of structs, judging
// by all the assignments and calls in the file, in whatever order they run.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_ARRAYFLOW_H
#define OFFLOADCC_ANALYSIS_SYNTAX_ARRAYFLOW_H

#include "offloadcc/Analysis/Syntax/Uses.h"

namespace offloadcc {

/// An expression, and the function that it is in, which may be null.
struct ArrayName {
  const clang::Expr *Written;
  const clang::FunctionDecl *Function;
};

/// Whether \p Part, such as `a`, `&a[i]` or `a[i].p`, may be or lie in \p
/// Array.
///
/// This serves diagnostics, and is no proof: two parameters of one function,
/// two globals and two members count as different arrays unless the file makes
/// one of the other.
bool mayLieIn(const Program &P, const ArrayName &Part, const ArrayName &Array);

/// The places that may come to hold device addresses with no clause: the first
/// argument of each call to `acc_attach`, `acc_deviceptr`,
/// `acc_memcpy_to_device` or `cudaMalloc`, and the target of each assignment
/// such as `table[i] = acc_malloc(n)`.
llvm::ArrayRef<ArrayName> holdersOfDeviceAddresses(const Program &P);

} // namespace offloadcc

#endif
