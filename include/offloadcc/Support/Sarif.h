// `--sarif`.
#ifndef OFFLOADCC_SUPPORT_SARIF_H
#define OFFLOADCC_SUPPORT_SARIF_H

#include "offloadcc/Support/Findings.h"

namespace offloadcc {

/// SARIF 2.1.0, in the part of it that GitHub's code scanning takes. A path is
/// relative to the Git repository that holds the linted file or else the
/// current folder, and failing both to the current folder. \p IsComplete says
/// that every file could be linted.
std::string toSarif(llvm::ArrayRef<Finding> Findings, bool IsComplete);

} // namespace offloadcc

#endif
