// Lets an extension to C show the parser other tokens than were written.
#ifndef OFFLOADCC_FRONTEND_TOKENFILTER_H
#define OFFLOADCC_FRONTEND_TOKENFILTER_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/SmallVector.h"
#include <memory>
#include <vector>

namespace offloadcc {

class TokenFilter {
public:
  using Shown = llvm::SmallVector<clang::Token, 1>;
  struct Position {
    /// Outside every function and class.
    bool AtFileScope;
    /// In an OpenMP pragma.
    bool InOpenMP;
  };

  virtual ~TokenFilter() = default;

  /// Called for each token, when it is the last entry of the TokenLog. Returns
  /// what the parser should see in its place, or nothing to leave it as it is.
  virtual Shown follow(Position At) = 0;
};

/// Each filter follows every token. The first one that replaces a token wins.
using TokenFilters = std::vector<std::unique_ptr<TokenFilter>>;

} // namespace offloadcc

#endif
