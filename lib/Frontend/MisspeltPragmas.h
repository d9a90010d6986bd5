// Compilers ignore a pragma that they do not know, so a slip in its first word
// drops a directive.
#ifndef OFFLOADCC_FRONTEND_MISSPELTPRAGMAS_H
#define OFFLOADCC_FRONTEND_MISSPELTPRAGMAS_H

#include "offloadcc/Directive/Diagnostics.h"
#include "offloadcc/Source/TokenLog.h"

namespace offloadcc {

/// Warns if the pragma at \p Index is meant as a directive, as `#pragma
/// kernels` and `#pragma offload_tranfer` are.
void diagnoseMisspeltPragma(const TokenLog &Log, unsigned Index,
                            Diagnostics &Diags);

} // namespace offloadcc

#endif
