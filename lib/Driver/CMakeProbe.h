#ifndef OFFLOADCC_DRIVER_CMAKEPROBE_H
#define OFFLOADCC_DRIVER_CMAKEPROBE_H

#include "llvm/ADT/ArrayRef.h"

namespace offloadcc::driver {

/// CMake's FindOpenACC tries no flag for a compiler that it identifies as
/// Clang. If \p Args are those of the identifying run, this leaves a package in
/// the build's CMAKE_FIND_PACKAGE_REDIRECTS_DIR that supplies the flag.
void answerCMakeProbe(llvm::ArrayRef<const char *> Args);

} // namespace offloadcc::driver

#endif
