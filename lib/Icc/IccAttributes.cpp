#include "IccAttributes.h"
#include "clang/Basic/DiagnosticSema.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

static bool isMic(const Token &Candidate) {
  return isWord(Candidate, "mic") || isWord(Candidate, "MIC");
}

TokenFilter::Shown IccAttributes::follow(Position) {
  if (current().is(tok::kw___attribute)) {
    Depth = 0;
    if (index() != ListEnd + 1)
      Alignment.reset();
    return {};
  }
  if (Depth < 0)
    return alignType();
  Depth += current().is(tok::l_paren);
  if (Depth == 2 && current().getIdentifierInfo())
    return followName();
  Shown Instead = Depth > 2 ? followArgument() : Shown();
  if (current().isNot(tok::r_paren))
    return Instead;
  if (--Depth == 2)
    endAttribute();
  if (Depth == 0) {
    Depth = -1;
    ListEnd = index();
  }
  return Instead;
}

/// The parser sees `annotate("offloadcc.mic")` for `target(mic)`, `aligned` for
/// `align`, and nothing for `vector`, which only tunes.
TokenFilter::Shown IccAttributes::followName() {
  Name = index();
  Kind = Other;
  std::string Written = Result.Tokens.spelling(Name);
  Shown Instead = {current()};
  if (Written == "align") {
    Kind = Align;
    Written = "aligned";
    Instead = {make(Written)};
  } else if (Written == "vector") {
    Kind = Vector;
    Written.clear();
    Instead = {make(tok::comma)};
  } else if (Written == "target" && next(2).isNot(tok::string_literal)) {
    Kind = Target;
    Instead = {make("annotate")};
  }
  // `__declspec` needs no commas.
  if (!previous().isOneOf(tok::l_paren, tok::comma)) {
    Written.insert(0, ", ");
    Instead.insert(Instead.begin(), make(tok::comma));
  }
  if (Written != Result.Tokens.spelling(Name))
    Result.Respellings.push_back({{Name, Name}, Written});
  return Instead;
}

TokenFilter::Shown IccAttributes::followArgument() {
  if (Kind == Target && current().is(tok::colon))
    Kind = CardNumber;
  // A mark has no use for the number, which need not even be declared yet.
  if (Kind == CardNumber && !(Depth == 3 && current().is(tok::r_paren)))
    return {stringToken("")};
  if (Kind == Vector)
    return {make(tok::comma)};
  if (Kind != Target || !isMic(current()))
    return {};
  Result.HasMarks = true;
  // A mark before `class` reaches no member, but none needs one.
  PP.getDiagnostics().setSeverity(diag::warn_declspec_attribute_ignored,
                                  diag::Severity::Ignored,
                                  current().getLocation());
  return {stringToken(MarkAnnotation)};
}

Token IccAttributes::stringToken(StringRef Contents) const {
  Token Text = make(tok::string_literal);
  PP.CreateString(fmt::format("\"{}\"", Contents.str()), Text,
                  current().getLocation(), current().getLocation());
  return Text;
}

void IccAttributes::endAttribute() {
  if (Kind == Align)
    Alignment = {Name + 1, index()};
  if (Kind == Vector ||
      ((Kind == Target || Kind == CardNumber) && Name + 2 < index() &&
       isMic(Result.Tokens[Name + 2].Token)))
    Result.Respellings.push_back({{Name, index()}, ""});
  Kind = Other;
}

/// In `__declspec(align(64)) struct S {...}` it is the type that is aligned.
TokenFilter::Shown IccAttributes::alignType() {
  if (!Alignment || index() != ListEnd + 1 ||
      !current().isOneOf(tok::kw_struct, tok::kw_class, tok::kw_union) ||
      !next(next().is(tok::raw_identifier) ? 2 : 1)
           .isOneOf(tok::l_brace, tok::colon))
    return {};
  PP.getDiagnostics().setSeverity(diag::warn_declspec_attribute_ignored,
                                  diag::Severity::Ignored,
                                  Result.Tokens.location(Name - 1));
  Result.Respellings.push_back({{index(), index()},
                                fmt::format("{} __attribute__((aligned{}))",
                                            Result.Tokens.spelling(index()),
                                            Result.Tokens.text(*Alignment))});
  Shown Instead = {current(), make("__attribute__"), make(tok::l_paren),
                   make(tok::l_paren), make("aligned")};
  for (unsigned Index = Alignment->First; Index <= Alignment->Last; ++Index)
    Instead.push_back(Result.Tokens[Index].Token);
  Instead.append(2, make(tok::r_paren));
  return Instead;
}

} // namespace offloadcc
