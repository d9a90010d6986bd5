// The flags of NVIDIA's compilers that take more than a change of spelling.
#ifndef OFFLOADCC_DRIVER_NVCFLAGS_H
#define OFFLOADCC_DRIVER_NVCFLAGS_H

#include "offloadcc/Driver/CommandLine.h"

namespace offloadcc::driver {

// Rows of the table in VendorFlags.cpp. Each is given the flag's value.
void readAcc(llvm::StringRef Value, CommandLine &Line);
void readGpu(llvm::StringRef Value, CommandLine &Line);
void readAccelerator(llvm::StringRef Value, CommandLine &Line);
void readOpenMpTarget(llvm::StringRef Value, CommandLine &Line);
void readStdpar(llvm::StringRef Value, CommandLine &Line);
void useCudaRuntime(llvm::StringRef Value, CommandLine &Line);
void useCudaLibraries(llvm::StringRef Value, CommandLine &Line);
void enableTraps(llvm::StringRef Value, CommandLine &Line);

/// As readVendorFlag(), for those that mean something else to Clang, and so are
/// read only under nvc's names.
unsigned readNvcOnlyFlag(llvm::ArrayRef<const char *> Args, CommandLine &Line);

/// Acts on CommandLine::Nvc.
void applyNvcRequests(CommandLine &Line);

/// Clang's arguments for nvc's predefined macros and its warnings.
std::vector<std::string> nvcDefaults();

} // namespace offloadcc::driver

#endif
