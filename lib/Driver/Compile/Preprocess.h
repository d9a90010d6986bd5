// -E and dependency files. A cache such as ccache takes these for everything
// that the object depends on, so they must also cover the macros that only a
// directive uses, and the code that only the device's parse reads.
#ifndef OFFLOADCC_DRIVER_COMPILE_PREPROCESS_H
#define OFFLOADCC_DRIVER_COMPILE_PREPROCESS_H

#include "offloadcc/Directive/Options.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace offloadcc::driver {

/// Does an invocation whose action is to print the preprocessed input, or only
/// to run the preprocessor, and writes its dependency file.
bool preprocess(const clang::CompilerInvocation &Invocation,
                const Options &Opts);

/// Whether \p Preprocessed came from a file whose device code is not its
/// host's.
bool hasLostDeviceBranches(llvm::StringRef Preprocessed);

} // namespace offloadcc::driver

#endif
