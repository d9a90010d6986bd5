#ifndef OFFLOADCC_ICC_PRELUDE_H
#define OFFLOADCC_ICC_PRELUDE_H

#include "offloadcc/Icc/Extensions.h"
#include "offloadcc/Lower/Prelude.h"

namespace offloadcc {

/// icc takes `__declspec` on Linux too.
inline constexpr llvm::StringLiteral DeclspecMacro =
    "__declspec(...)=__attribute__((__VA_ARGS__))";

/// Adds to \p Start what the extensions that a file \p Uses need.
/// \p RaisesProcessor if it is compiled for a higher level than its flags give.
void addIccPrelude(Prelude &Start, const IccExtensions &Uses,
                   bool RaisesProcessor, const clang::Preprocessor &PP);

} // namespace offloadcc

#endif
