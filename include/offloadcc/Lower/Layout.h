// Lays out rewritten source for `--emit-source`.
#ifndef OFFLOADCC_LOWER_LAYOUT_H
#define OFFLOADCC_LOWER_LAYOUT_H

#include "offloadcc/Directive/Options.h"
#include "clang/Lex/Preprocessor.h"

namespace offloadcc {

/// \p Text, a generated statement or comment, ready to follow other text. Under
/// Options::Readable it takes a line, with a tag for layOut(). Otherwise it
/// shares its directive's line, which debuggers then show for it.
std::string generatedLine(const Options &Opts, llvm::StringRef Text);

/// Indents the generated lines of \p Source and breaks them within 100 columns.
/// Keeps a `#line` mark only where the user's text would otherwise be
/// misnumbered. The user's lines stay as they are, unless an edit has made one
/// too long. \p PP has read the original.
std::string layOut(const std::string &Source, const clang::Preprocessor &PP);

} // namespace offloadcc

#endif
