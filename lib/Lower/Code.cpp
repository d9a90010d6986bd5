#include "Code.h"
#include "Formulas.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {

/// The words that \p Macro, one of kernel.h's, brings with it.
static ArrayRef<StringRef> wordsBehind(StringRef Macro) {
  static constexpr StringRef Value[] = {"address", "bytes"},
                             Kernel[] = {"annotate"},
                             Hint[] = {"assume_safety", "enable",
                                       "pipeline_initiation_interval",
                                       "vectorize"};
  if (Macro == "OFFLOADCC_VALUE")
    return Value;
  if (Macro == "OFFLOADCC_KERNEL")
    return Kernel;
  if (Macro.ends_with("_INDEPENDENT") || Macro == "OFFLOADCC_VECTORIZE")
    return Hint;
  return {};
}

/// The words of \p Text that are macros somewhere in the user's program.
static std::set<std::string> macrosIn(const std::string &Text,
                                      const Preprocessor &PP) {
  std::set<std::string> Macros;
  auto Check = [&](StringRef Word) {
    auto Known = PP.getIdentifierTable().find(Word);
    if (Known != PP.getIdentifierTable().end() &&
        Known->second->hadMacroDefinition())
      Macros.insert(Word.str());
  };
  Lexer Raw(SourceLocation::getFromRawEncoding(1), PP.getLangOpts(),
            Text.data(), Text.data(), Text.data() + Text.size());
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    if (Next.isNot(tok::raw_identifier))
      continue;
    StringRef Word = Next.getRawIdentifier();
    if (Word.starts_with("OFFLOADCC_"))
      llvm::for_each(wordsBehind(Word), Check);
    else if (!Word.starts_with("__") && Word != "_Pragma" &&
             Word != "_Static_assert")
      Check(Word);
  }
  return Macros;
}

std::string Code::str() const {
  return Earlier + withoutMacros(Text, macrosIn(Text, P.Tokens.PP));
}

void Code::verbatim(const std::string &More) {
  Earlier = str() + More;
  Text.clear();
}

void Code::addLine(const std::string &Line) {
  Depth -= Line.starts_with('}');
  if (!P.Opts.Readable)
    Text += ' ';
  else if (!empty() || Line != "{")
    Text += '\n' + std::string(2 * std::max(Depth, 0), ' ');
  Text += Line;
  Depth += Line.ends_with('{');
}

std::string Code::spell(TokenRange Tokens) {
  static const Edits None;
  // str() finds these again.
  std::set<std::string> Macros;
  return renderExpression(P.Tokens, Changes ? *Changes : None, Tokens, Macros);
}

std::string Code::spell(const Expr *E) {
  const Expr *Bare = E->IgnoreImpCasts();
  if (isa<CXXThisExpr>(Bare))
    return Changes ? "offloadcc_this" : "this";
  std::string Spelled = spell(P.Tokens.rangeOf(E->getSourceRange()));
  return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, CallExpr, ParenExpr,
             IntegerLiteral>(Bare) &&
                 !isa<CXXOperatorCallExpr>(Bare)
             ? Spelled
             : '(' + Spelled + ')';
}

std::string Code::spell(const Formula &F) {
  return printFormula(F, P.Context.getLangOpts(),
                      [this](const Expr *E) { return spell(E); });
}

std::string integerLiteral(const llvm::APSInt &Value) {
  if (Value.isNegative())
    return fmt::format("-{} - 1", llvm::toString(~Value, 10));
  return llvm::toString(Value, 10) + (Value.getActiveBits() > 63 ? "U" : "");
}

std::string Code::index(const Expr *E, StringRef Default) {
  if (!E)
    return Default.str();
  return (isa<IntegerLiteral>(E->IgnoreImpCasts()) ? "" : "(offloadcc_index)") +
         spell(E);
}

} // namespace offloadcc
