// Reads icc's extensions to C and C++: its attributes, keywords, built-in
// functions and array notation.
#ifndef OFFLOADCC_ICC_EXTENSIONS_H
#define OFFLOADCC_ICC_EXTENSIONS_H

#include "offloadcc/Frontend/Reader.h"
#include "offloadcc/Icc/ArrayNotation.h"

namespace offloadcc {

/// The extensions that a file uses. Complete once the file has been parsed.
struct IccExtensions {
  bool UsesDeclspec = false;
  /// Whether the rewritten source needs offloadcc/icc.h.
  bool UsesBuiltins = false;
  /// Whether findProcessorNeed() may find anything.
  bool MayUseIntrinsics = false;
  ArrayNotation Notation;
};

/// The filters to give to startReading(). They add respellings and marks to
/// \p Result, and fill in \p Found. Both must outlive the parser.
TokenFilters createIccFilters(clang::Preprocessor &PP, Diagnostics &Diags,
                              Reading &Result, IccExtensions &Found);

} // namespace offloadcc

#endif
