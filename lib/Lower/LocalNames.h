// What a name means at a place in a function, among the function's own types,
// enumerators and `extern` declarations, and the variables that hide them.
#ifndef OFFLOADCC_LOWER_LOCALNAMES_H
#define OFFLOADCC_LOWER_LOCALNAMES_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

class LocalNames {
public:
  static const LocalNames &of(const Program &P,
                              const clang::FunctionDecl *Function);

  enum class Space { Ordinary, Tag };
  /// The innermost such declaration at entry \p Place, or null.
  const clang::NamedDecl *find(const clang::IdentifierInfo *Name, Space Among,
                               unsigned Place) const;

  /// What the words in \p Text mean at entry \p Place.
  std::vector<const clang::NamedDecl *>
  namedIn(const TokenLog &Tokens, TokenRange Text, unsigned Place) const;

private:
  struct Declared {
    const clang::NamedDecl *What;
    TokenRange Scope;
  };
  llvm::DenseMap<const clang::IdentifierInfo *, std::vector<Declared>> ByName;
};

} // namespace offloadcc

#endif
