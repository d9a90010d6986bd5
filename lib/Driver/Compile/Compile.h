#ifndef OFFLOADCC_DRIVER_COMPILE_COMPILE_H
#define OFFLOADCC_DRIVER_COMPILE_COMPILE_H

#include "offloadcc/Driver/CommandLine.h"
#include "offloadcc/Migrate/Migration.h"
#include "offloadcc/Support/Findings.h"

namespace offloadcc::driver {

/// Freeing a compile's memory takes time, which the last compile can save.
enum class Memory { MayLeak, MustFree };

/// Does the job of `clang -cc1` with \p Args, and prints its diagnostics.
bool compile(llvm::ArrayRef<const char *> Args, const CommandLine &Line,
             Memory Policy);

/// What the same job has to report, or nothing if it cannot run. Thread-safe.
std::optional<std::vector<Finding>> diagnose(llvm::ArrayRef<const char *> Args,
                                             const Options &Opts);

/// What the same job proposes for `--migrate`, or nothing after an error, whose
/// text is added to \p Errors. Thread-safe.
std::optional<Migration> migrate(llvm::ArrayRef<const char *> Args,
                                 const Options &Opts,
                                 const MigrationInput &Input,
                                 std::string &Errors);

} // namespace offloadcc::driver

#endif
