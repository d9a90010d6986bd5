// Shows Clang's parser something that it accepts for each of icc's extensions.
#ifndef OFFLOADCC_FRONTEND_ICCDIALECT_H
#define OFFLOADCC_FRONTEND_ICCDIALECT_H

#include "offloadcc/Frontend/Reader.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace offloadcc {

class IccDialect {
public:
  IccDialect(clang::Preprocessor &PP, Reading &Result);

  /// Looks at the last entry of the TokenLog. Returns the tokens that the
  /// parser should see in its place, or none to leave it.
  llvm::SmallVector<clang::Token, 1> follow(bool AtFileScope);

private:
  struct Bracket {
    bool IsSquare;
    ArraySection Section;
    /// Each `?` that has yet to meet its colon.
    unsigned Conditionals = 0;
  };

  llvm::SmallVector<clang::Token, 1> followBrackets();
  llvm::SmallVector<clang::Token, 1> followName(bool AtFileScope);
  llvm::SmallVector<clang::Token, 1> respell(const std::string &Word);
  bool isRestrictQualifier() const;

  unsigned index() const { return Result.Tokens.size() - 1; }
  const clang::Token &current() const { return Result.Tokens[index()].Token; }
  const clang::Token &previous() const {
    return Result.Tokens[index() ? index() - 1 : 0].Token;
  }
  /// The token written after this one, before macro expansion.
  clang::Token next() const;
  clang::Token make(clang::tok::TokenKind Kind) const;
  clang::Token make(llvm::StringRef Word) const;

  clang::Preprocessor &PP;
  Reading &Result;
  std::vector<Bracket> Brackets;
  /// The names of icc's that the program declares for itself.
  llvm::StringSet<> Declared;
};

} // namespace offloadcc

#endif
