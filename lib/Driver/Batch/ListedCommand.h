// Reads a command of a compilation database, which may be written for any
// compiler and any processor.
#ifndef OFFLOADCC_DRIVER_BATCH_LISTEDCOMMAND_H
#define OFFLOADCC_DRIVER_BATCH_LISTEDCOMMAND_H

#include "offloadcc/Driver/CommandLine.h"

namespace offloadcc::driver {

/// \p Words start with the compiler. CommandLine::Clang gets only the arguments
/// that change the meaning of the source, with those that an MPI wrapper adds.
CommandLine parseListedCommand(llvm::ArrayRef<std::string> Words);

} // namespace offloadcc::driver

#endif
