#include "Code.h"
#include "Formulas.h"
#include "offloadcc/Lower/Layout.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace offloadcc {

/// The words that \p Macro, one of our headers', brings with it.
static SmallVector<StringRef> wordsBehind(StringRef Macro) {
  StringRef Words =
      llvm::StringSwitch<StringRef>(Macro)
          .Case("OFFLOADCC_VALUE", "address bytes")
          .Case("OFFLOADCC_KERNEL", "annotate")
          .Cases({"OFFLOADCC_INDEPENDENT", "OFFLOADCC_OUTER_INDEPENDENT",
                  "OFFLOADCC_VECTORIZE"},
                 "assume_safety enable pipeline_initiation_interval vectorize")
          .Case("OFFLOADCC_OBJECT", "text data element_size")
          .Case("OFFLOADCC_ELEMENTS", "text data element_size pitch dims rank")
          .Case("OFFLOADCC_REACH", "flags name data")
          .Case("OFFLOADCC_SYNCHRONOUS", "queue wait_device")
          .Default("");
  SmallVector<StringRef> Found;
  llvm::SplitString(Words, Found);
  return Found;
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
  Text += generatedLine(P.Opts, Line);
}

std::string Code::numbered(const std::string &Name) {
  unsigned Times = ++TimesGiven[Name];
  return Name + (Times > 1 ? std::to_string(Times) : "") + Suffix;
}

std::string Code::fresh(StringRef Role) {
  assert(!Role.contains('_'));
  return numbered("offloadcc_" + Role.str());
}

std::string Code::fresh(StringRef Name, StringRef Role) {
  return numbered(derivedName(Name, Role));
}

std::string derivedName(StringRef Name, StringRef Role) {
  assert(!Name.empty() && llvm::isAlpha(Role.front()) && !Role.contains('_'));
  return fmt::format("offloadcc_{}_{}", Name.str(), Role.str());
}

std::string shortNameOf(const Expr *Data) {
  Data = Data->IgnoreParenCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Data))
    return shortNameOf(Element->getBase());
  const ValueDecl *Named = variableOf(Data);
  if (const auto *Member = dyn_cast<MemberExpr>(Data))
    Named = Member->getMemberDecl();
  return Named && Named->getIdentifier() ? Named->getName().str() : "data";
}

std::string Code::spell(TokenRange Tokens) {
  static const Edits None;
  // str() finds these again.
  std::set<std::string> Macros;
  return renderExpression(P.Tokens, Changes ? *Changes : None, Tokens, Macros);
}

/// Whether a comma in \p Text may lie outside parentheses, as in `f<1, 2>()`.
static bool maySplitMacroArgument(StringRef Text) {
  return Text.contains(',') && Text.find_first_of("<[{") != StringRef::npos;
}

std::string Code::spell(const Expr *E) {
  const Expr *Bare = E->IgnoreImpCasts();
  if (isa<CXXThisExpr>(Bare))
    return Changes ? "offloadcc_this" : "this";
  if (const BinaryOperator *Product = asFoldedLength(E))
    return fmt::format("((long){} * (long){})", spell(Product->getLHS()),
                       spell(Product->getRHS()));
  std::string Spelled = spell(P.Tokens.rangeOf(E->getSourceRange()));
  return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, CallExpr, ParenExpr,
             IntegerLiteral>(Bare) &&
                 !isa<CXXOperatorCallExpr>(Bare) &&
                 (isa<ParenExpr>(Bare) || !maySplitMacroArgument(Spelled))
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

std::string Code::integer(const Expr *E) {
  return (isa<IntegerLiteral>(E) && E->getType() == P.Context.IntTy ? ""
                                                                    : "(int)") +
         spell(E);
}

} // namespace offloadcc
