// Notices, during an ordinary compile, that a file is not ordinary C or C++.
// Marks and icc's extensions need no wire: to Clang they are errors.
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

/// Sets \p Tripped, and ends the compile with an error, at one of
/// TranslatedPragmas or in a file that tests one of DeviceMacros. So does
/// `omp target`, if \p IsIcc.
void addDirectiveDetector(clang::Preprocessor &PP, bool IsIcc, bool &Tripped);

/// Makes a directive of a dialect that is on an error, for a language that
/// translate() does not read.
void refuseDirectives(clang::Preprocessor &PP, const Options &Opts);

/// A quick guess that the wire would trip. It saves a parse of the headers, and
/// a wrong guess costs only time.
bool looksTranslated(llvm::StringRef Source);

} // namespace offloadcc::driver

#endif
