// Translation reads every header as text. So a header with directives is not
// precompiled: a stub that names the header takes the place of the result.
#ifndef OFFLOADCC_DRIVER_COMPILE_PRECOMPILEDHEADER_H
#define OFFLOADCC_DRIVER_COMPILE_PRECOMPILEDHEADER_H

#include "llvm/Support/Error.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace offloadcc::driver {

/// Writes the output of an invocation that precompiles a header.
llvm::Error writeHeaderStub(const clang::CompilerInvocation &Invocation);

bool usesHeaderStub(const clang::CompilerInvocation &Invocation);

/// Has \p Invocation include the source of its precompiled header or stub. One
/// that cannot be read is left for Clang to report.
void includeHeaderAsText(clang::CompilerInvocation &Invocation);

} // namespace offloadcc::driver

#endif
