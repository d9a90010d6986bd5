// `--fix`.
#ifndef OFFLOADCC_SUPPORT_FIXES_H
#define OFFLOADCC_SUPPORT_FIXES_H

#include "offloadcc/Support/Findings.h"
#include "llvm/Support/Error.h"

namespace offloadcc {

/// Rewrites each file whole or not at all. Returns the number of findings
/// fixed.
llvm::Expected<unsigned> applyFixes(llvm::ArrayRef<Finding> Findings);

} // namespace offloadcc

#endif
