#ifndef OFFLOADCC_DRIVER_COMPILE_CHECKOPTIONS_H
#define OFFLOADCC_DRIVER_COMPILE_CHECKOPTIONS_H

#include "offloadcc/Check/Check.h"

namespace clang {
class CodeGenOptions;
} // namespace clang

namespace offloadcc::driver {

/// Sets \p CodeGen up for `--check`, which needs the debug information of
/// variables. Returns the level that the user asked for, and the object gets.
/// Comes before any other pass is added, so that device code has the checks
/// too.
DebugLevel requestChecks(clang::CodeGenOptions &CodeGen);

} // namespace offloadcc::driver

#endif
