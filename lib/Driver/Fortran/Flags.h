// The flags of Fortran compilers that flang spells otherwise, or has no use
// for.
#ifndef OFFLOADCC_DRIVER_FORTRAN_FLAGS_H
#define OFFLOADCC_DRIVER_FORTRAN_FLAGS_H

#include "offloadcc/Driver/CommandLine.h"

namespace offloadcc::driver {

/// By its extension.
bool isFortranFile(llvm::StringRef Path);

/// As readVendorFlag(), for nvfortran's flags and gfortran's.
unsigned readFortranFlag(llvm::ArrayRef<const char *> Args, CommandLine &Line);

/// What every run of flang needs: OpenACC, and our modules.
std::vector<std::string> fortranDefaults(const CommandLine &Line);

} // namespace offloadcc::driver

#endif
