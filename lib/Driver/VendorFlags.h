// The flags of Intel's and NVIDIA's compilers. They are read under every name
// of the command, before Clang can take -openmp for `-o penmp`.
#ifndef OFFLOADCC_DRIVER_VENDORFLAGS_H
#define OFFLOADCC_DRIVER_VENDORFLAGS_H

#include "offloadcc/Driver/CommandLine.h"

namespace offloadcc::driver {

/// If \p Args starts with such a flag, applies it to \p Line and returns how
/// many words it took. Otherwise returns 0.
unsigned readVendorFlag(llvm::ArrayRef<const char *> Args, CommandLine &Line);

/// Clang's arguments for accepting the source that \p Compiler accepts.
std::vector<std::string> lenientArguments(Vendor Compiler);

/// The vendors' compilers pass over a -std that is for the other language, so
/// their users give one set of flags to both. \p Args are for `clang -cc1`.
void dropOtherLanguagesStandard(llvm::SmallVectorImpl<const char *> &Args);

llvm::SmallVector<llvm::StringRef> splitWords(llvm::StringRef Text,
                                              llvm::StringRef Separators);

/// Adds Clang's arguments in \p Words, which spaces part.
void addArguments(CommandLine &Line, llvm::StringRef Words);

/// Adds \p Words, of which a command that has no use for them says nothing.
void addQuietArguments(CommandLine &Line, llvm::ArrayRef<std::string> Words);

} // namespace offloadcc::driver

#endif
