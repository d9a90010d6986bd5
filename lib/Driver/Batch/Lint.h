// `--lint` over many files at once.
#ifndef OFFLOADCC_DRIVER_BATCH_LINT_H
#define OFFLOADCC_DRIVER_BATCH_LINT_H

#include "offloadcc/Driver/CommandLine.h"
#include "offloadcc/Support/Findings.h"

namespace offloadcc::driver {

struct LintJob {
  /// For `clang -cc1`.
  std::vector<std::string> Args;
  Options Translation;
  std::string File;
  /// For Fortran, whose Args are for `flang -fc1`, where it is compiled.
  std::string Directory = {};
  /// It is compiled only for its modules.
  bool IsQuiet = false;

  bool isFortran() const { return !Directory.empty(); }
};

/// \p Line compiles \p File in \p Directory, which is absolute.
LintJob makeFortranJob(const CommandLine &Line, llvm::StringRef Directory,
                       llvm::StringRef File);

/// Lints the Fortran among \p Jobs, and reports each by its number. Returns
/// false if some file could not be checked.
bool lintFortran(llvm::ArrayRef<LintJob> Jobs,
                 llvm::function_ref<void(size_t, std::vector<Finding>)> Report);

/// Lints the files in parallel, reports, and returns the exit status.
/// \p IsComplete is false if some file could not be made into a job.
int lintAll(llvm::ArrayRef<LintJob> Jobs, const LintOptions &Opts,
            bool IsComplete = true);

/// Does the same for the compilation database that \p Line names.
int lintDatabase(const CommandLine &Line);

} // namespace offloadcc::driver

#endif
