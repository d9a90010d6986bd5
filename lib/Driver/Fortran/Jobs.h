// Runs the Fortran compiler, which is a program of its own.
#ifndef OFFLOADCC_DRIVER_FORTRAN_JOBS_H
#define OFFLOADCC_DRIVER_FORTRAN_JOBS_H

#include "offloadcc/Driver/CommandLine.h"

namespace offloadcc::driver {

/// Prints an error if this installation was built without it.
bool hasFortranCompiler();

/// \p Args are for `flang -fc1`, and may be any action's. Returns the exit
/// status. Messages go to the file \p Log, unless that is empty.
int runFortranJob(llvm::ArrayRef<const char *> Args, const CommandLine &Line,
                  llvm::StringRef Log = "");

} // namespace offloadcc::driver

#endif
