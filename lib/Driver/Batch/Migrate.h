// `--migrate` over the files of a program.
#ifndef OFFLOADCC_DRIVER_BATCH_MIGRATE_H
#define OFFLOADCC_DRIVER_BATCH_MIGRATE_H

#include "Lint.h"

namespace offloadcc::driver {

/// Prints a diff or changes the files, reports, and returns the exit status.
/// \p IsComplete is false if some file could not be made into a job.
int migrateAll(llvm::ArrayRef<LintJob> Jobs, const LintOptions &Opts,
               bool IsComplete = true);

} // namespace offloadcc::driver

#endif
