// `--fix`.
#ifndef OFFLOADCC_SUPPORT_FIXES_H
#define OFFLOADCC_SUPPORT_FIXES_H

#include "offloadcc/Support/Findings.h"
#include "llvm/Support/Error.h"

namespace offloadcc {

/// Rewrites each file whole or not at all. Returns the number of findings
/// fixed.
llvm::Expected<unsigned> applyFixes(llvm::ArrayRef<Finding> Findings);

struct NewText {
  std::string File;
  /// What the file held when it was read, and what it is to hold.
  llvm::StringRef Old, New;
};

/// Writes every new text beside its file before any file is replaced, and holds
/// signals back while they are. So a failure or an interrupt changes all of the
/// files or none.
llvm::Error replaceFiles(llvm::ArrayRef<NewText> Files);

} // namespace offloadcc

#endif
