// `--lint` over many files at once.
#ifndef OFFLOADCC_DRIVER_BATCH_LINT_H
#define OFFLOADCC_DRIVER_BATCH_LINT_H

#include "offloadcc/Driver/CommandLine.h"

namespace offloadcc::driver {

struct LintJob {
  /// For `clang -cc1`.
  std::vector<std::string> Args;
  Options Translation;
  std::string File;
};

/// Lints the files in parallel, reports, and returns the exit status.
/// \p IsComplete is false if some file could not be made into a job.
int lintAll(llvm::ArrayRef<LintJob> Jobs, const LintOptions &Opts,
            bool IsComplete = true);

/// Does the same for the compilation database that \p Line names.
int lintDatabase(const CommandLine &Line);

} // namespace offloadcc::driver

#endif
