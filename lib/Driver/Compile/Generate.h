#ifndef OFFLOADCC_DRIVER_COMPILE_GENERATE_H
#define OFFLOADCC_DRIVER_COMPILE_GENERATE_H

#include "offloadcc/Driver/CommandLine.h"
#include "offloadcc/Translate/Translate.h"

namespace offloadcc::driver {

/// Makes the output of \p Invocation from the translation of its input, with
/// the unit of device code if the file has one.
bool generate(clang::CompilerInvocation Invocation, const Translation &Result,
              const CommandLine &Line);

} // namespace offloadcc::driver

#endif
