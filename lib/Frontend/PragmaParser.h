// The grammar that the clauses of both dialects are made of.
#ifndef OFFLOADCC_FRONTEND_PRAGMAPARSER_H
#define OFFLOADCC_FRONTEND_PRAGMAPARSER_H

#include "offloadcc/Directive/Diagnostics.h"
#include "offloadcc/Directive/Directive.h"
#include "clang/Lex/Preprocessor.h"

namespace offloadcc {

/// A cursor over one pragma's macro-expanded tokens. The first error is
/// reported and moves the cursor to the end, so callers need not check each
/// step.
class PragmaParser {
public:
  /// \p Tokens ends with the end-of-directive token.
  PragmaParser(llvm::ArrayRef<clang::Token> Tokens,
               const clang::Preprocessor &PP, Diagnostics &Diags)
      : Diags(Diags), Tokens(Tokens), PP(PP) {}

  const clang::Token &peek(unsigned Ahead = 0) const {
    return Tokens[std::min<size_t>(Position + Ahead, Tokens.size() - 1)];
  }
  bool at(clang::tok::TokenKind Kind) const { return peek().is(Kind); }
  bool atEnd() const { return at(clang::tok::eod); }
  clang::SourceLocation location() const { return peek().getLocation(); }
  clang::SourceLocation previousLocation() const {
    return Tokens[Position ? Position - 1 : 0].getLocation();
  }
  /// The identifier or keyword at the cursor, or nothing.
  llvm::StringRef word() const;
  /// Takes a token and returns its spelling.
  std::string take();
  bool accept(clang::tok::TokenKind Kind);
  bool accept(llvm::StringRef Word);
  /// Takes `Word:`.
  bool acceptLabel(llvm::StringRef Word);
  void expect(clang::tok::TokenKind Kind);

  void fail(const std::string &Message) { fail(location(), Message); }
  void fail(clang::SourceRange Where, const std::string &Message);
  bool failed() const { return Failed; }

  /// Runs to a comma, colon or closing bracket that is not its own.
  Operand expression();
  /// `(expression)`, which may hold commas.
  Operand parenthesized();
  std::vector<Operand> expressionList();
  DataRef dataRef();
  std::vector<DataRef> dataRefList();

  Diagnostics &Diags;
  /// The tokens of each operand, by slot.
  std::vector<llvm::ArrayRef<clang::Token>> Operands;

private:
  enum class Stop { AtComma, AtBracket, AtSection };

  unsigned endOfExpression(unsigned From, Stop Where) const;
  Operand operandUntil(unsigned End);
  Dimension dimension();

  llvm::ArrayRef<clang::Token> Tokens;
  const clang::Preprocessor &PP;
  unsigned Position = 0;
  bool Failed = false;
};

/// Whether \p Name is a clause of some OpenACC directive.
bool isOpenACCClause(llvm::StringRef Name);

/// Each parses what follows the pragma's first word, and fills \p Result.
void parseOpenACC(PragmaParser &Parser, Directive &Result);
void parseLEO(PragmaParser &Parser, Directive &Result);

} // namespace offloadcc

#endif
