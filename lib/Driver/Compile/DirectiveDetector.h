// Notices, during an ordinary compile, that a file is not ordinary C or C++.
// Marks and icc's extensions need no detecting: to Clang they are errors.
#ifndef OFFLOADCC_DRIVER_COMPILE_DIRECTIVEDETECTOR_H
#define OFFLOADCC_DRIVER_COMPILE_DIRECTIVEDETECTOR_H

#include "offloadcc/Directive/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace offloadcc::driver {

/// The pragmas that Clang would ignore and translate() reads.
inline constexpr llvm::StringLiteral TranslatedPragmas[] = {
    "acc",          "offload", "offload_attribute", "offload_transfer",
    "offload_wait", "ivdep",   "novector",          "simd",
    "vector"};

/// Sets \p NeedsTranslating, and ends the compile with an error, at one of
/// TranslatedPragmas. So does `omp target`, if \p IsIcc.
void addDirectiveDetector(clang::Preprocessor &PP, bool IsIcc,
                          bool &NeedsTranslating);

/// Makes a directive of a dialect that is on an error, for a language that
/// translate() does not read.
void refuseDirectives(clang::Preprocessor &PP, const Options &Opts);

/// Whether a line of \p Source starts like a directive. Such a file goes
/// straight to translation, which saves a parse of its headers. A wrong guess
/// costs only time.
bool showsDirective(llvm::StringRef Source);

} // namespace offloadcc::driver

#endif
