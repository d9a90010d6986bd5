// What the filters for icc's extensions share.
#ifndef OFFLOADCC_ICC_ICCFILTER_H
#define OFFLOADCC_ICC_ICCFILTER_H

#include "offloadcc/Icc/Extensions.h"
#include "clang/Lex/Preprocessor.h"

namespace offloadcc {

inline bool isWord(const clang::Token &Candidate, llvm::StringRef Word) {
  return Candidate.is(clang::tok::identifier) &&
         Candidate.getIdentifierInfo()->getName() == Word;
}

class IccFilter : public TokenFilter {
public:
  IccFilter(clang::Preprocessor &PP, Reading &Result)
      : PP(PP), Result(Result) {}

protected:
  unsigned index() const { return Result.Tokens.size() - 1; }
  const clang::Token &current() const { return Result.Tokens[index()].Token; }
  const clang::Token &previous() const {
    return Result.Tokens[index() ? index() - 1 : 0].Token;
  }

  /// A token written after this one, before macro expansion.
  clang::Token next(unsigned Steps = 1) const {
    const clang::SourceManager &Sources = PP.getSourceManager();
    std::optional<clang::Token> Found = current();
    for (; Steps && Found; --Steps)
      Found = clang::Lexer::findNextToken(
          Sources.getSpellingLoc(Found->getLocation()), Sources,
          PP.getLangOpts());
    return Found.value_or(make(clang::tok::eof));
  }

  clang::Token make(clang::tok::TokenKind Kind) const {
    clang::Token Made;
    Made.startToken();
    Made.setKind(Kind);
    Made.setLocation(current().getLocation());
    Made.setLength(current().getLength());
    return Made;
  }

  clang::Token make(llvm::StringRef Word) const {
    clang::IdentifierInfo *Name = PP.getIdentifierInfo(Word);
    clang::Token Made = make(Name->getTokenID());
    Made.setIdentifierInfo(Name);
    return Made;
  }

  clang::Preprocessor &PP;
  Reading &Result;
};

} // namespace offloadcc

#endif
