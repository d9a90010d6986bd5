#include "PragmaParser.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

StringRef PragmaParser::word() const {
  const IdentifierInfo *Name =
      peek().isAnnotation() ? nullptr : peek().getIdentifierInfo();
  return Name ? Name->getName() : "";
}

std::string PragmaParser::take() {
  return atEnd() ? "" : PP.getSpelling(Tokens[Position++]);
}

bool PragmaParser::accept(tok::TokenKind Kind) {
  if (!at(Kind))
    return false;
  ++Position;
  return true;
}

bool PragmaParser::accept(StringRef Word) {
  if (word() != Word)
    return false;
  ++Position;
  return true;
}

bool PragmaParser::acceptLabel(StringRef Word) {
  return peek(1).is(tok::colon) && accept(Word) && accept(tok::colon);
}

void PragmaParser::expect(tok::TokenKind Kind) {
  if (!accept(Kind))
    fail(fmt::format("expected '{}'", tok::getPunctuatorSpelling(Kind)));
}

void PragmaParser::fail(SourceRange Where, const std::string &Message) {
  if (!Failed)
    Diags.error(Where, Message);
  Failed = true;
  Position = Tokens.size() - 1;
}

unsigned PragmaParser::endOfExpression(unsigned From, Stop Where) const {
  unsigned Depth = 0, Conditionals = 0;
  for (;; ++From) {
    const Token &Current = Tokens[From];
    if (Current.isOneOf(tok::eod, tok::semi))
      return From;
    if (!Depth && Where == Stop::AtSection && Current.is(tok::l_square) &&
        Tokens[endOfExpression(From + 1, Stop::AtComma)].is(tok::colon))
      return From;
    if (Current.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      ++Depth;
    } else if (Current.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) {
      if (!Depth--)
        return From;
    } else if (!Depth) {
      Conditionals += Current.is(tok::question);
      if ((Current.is(tok::colon) && !Conditionals--) ||
          (Current.is(tok::comma) && Where != Stop::AtBracket))
        return From;
    }
  }
}

Operand PragmaParser::operandUntil(unsigned End) {
  if (End == Position) {
    fail("expected an expression");
    return {};
  }
  Operands.push_back(Tokens.slice(Position, End - Position));
  Position = End;
  return {static_cast<int>(Operands.size()) - 1};
}

Operand PragmaParser::expression() {
  return operandUntil(endOfExpression(Position, Stop::AtComma));
}

Operand PragmaParser::parenthesized() {
  expect(tok::l_paren);
  Operand Result = operandUntil(endOfExpression(Position, Stop::AtBracket));
  expect(tok::r_paren);
  return Result;
}

std::vector<Operand> PragmaParser::expressionList() {
  std::vector<Operand> List;
  do
    List.push_back(expression());
  while (accept(tok::comma));
  return List;
}

Dimension PragmaParser::dimension() {
  Dimension Result;
  Result.Location = previousLocation();
  if (!at(tok::colon))
    Result.Start = expression();
  Result.IsIndex = !accept(tok::colon);
  if (!Result.IsIndex && !at(tok::r_square) && !at(tok::colon))
    Result.Length = expression();
  if (accept(tok::colon))
    Result.Stride = expression();
  expect(tok::r_square);
  return Result;
}

DataRef PragmaParser::dataRef() {
  DataRef Result;
  unsigned First = Position;
  Result.Base = operandUntil(endOfExpression(Position, Stop::AtSection));
  while (accept(tok::l_square))
    Result.Dimensions.push_back(dimension());
  if (at(tok::period) || at(tok::arrow))
    fail("cannot take a member of a section; name each element's member in a "
         "loop, as in 'a[i].p[0:n]'");
  if (Failed)
    return Result;
  for (const Token &Part : Tokens.slice(First, Position - First)) {
    std::string Spelling = PP.getSpelling(Part);
    if (!Result.Text.empty() && Part.hasLeadingSpace())
      Result.Text += ' ';
    Result.Text += Spelling;
  }
  Result.Range = {Tokens[First].getLocation(), previousLocation()};
  return Result;
}

std::vector<DataRef> PragmaParser::dataRefList() {
  std::vector<DataRef> List;
  do {
    if (at(tok::r_paren) && !List.empty()) {
      Diags.warn(Warning::Dialect, previousLocation(), "extra ',' is ignored");
      break;
    }
    List.push_back(dataRef());
  } while (accept(tok::comma));
  return List;
}

} // namespace offloadcc
