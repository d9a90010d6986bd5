// What rewritten source has before the user's first line.
#ifndef OFFLOADCC_LOWER_PRELUDE_H
#define OFFLOADCC_LOWER_PRELUDE_H

#include "clang/Lex/Preprocessor.h"

namespace offloadcc {

struct Prelude {
  /// `NAME=VALUE` for each macro that the parse had and a compiler may lack.
  std::vector<std::string> Defined;
  /// The macros that the parse lacked and a compiler may have.
  std::vector<std::string> Undefined = {};
  /// Ours, besides kernel.h.
  std::vector<std::string> Headers = {};

  /// Ends with \p Declarations. \p PP has read the user's file.
  std::string text(const clang::Preprocessor &PP,
                   const std::string &Declarations) const;
};

} // namespace offloadcc

#endif
