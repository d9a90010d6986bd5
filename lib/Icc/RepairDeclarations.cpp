// Repairs templates and declarations.
#include "Repairer.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

void Repairer::markTypename(Error At) { insertBefore(At.Index, "typename"); }

/// icc needs no `template` in `object.template get<1>()`.
void Repairer::markTemplate(Error At) {
  SmallString<128> Text;
  At.Info.FormatDiagnostic(Text);
  for (unsigned Index = At.Index;
       Index < Log.size() && Log[Index].Token.isNot(tok::semi); ++Index)
    if (Log[Index - 1].Token.isOneOf(tok::period, tok::arrow,
                                     tok::coloncolon) &&
        Text.str().contains("'" + Log.spelling(Index) + "'") &&
        Log[Index].Token.is(tok::identifier))
      return insertBefore(Index, "template");
}

void Repairer::markMemberTemplate(Error At) {
  if (!At.Info.getNumRanges())
    return;
  unsigned Name = Log.indexOf(At.Info.getRange(0).getEnd());
  if (Name + 1 < Log.size() && Log[Name + 1].Token.is(tok::less) &&
      Log[Name - 1].Token.isOneOf(tok::period, tok::arrow))
    insertBefore(Name, "template");
}

void Repairer::markConstexpr(Error At) {
  if (Log[At.Index - 1].Token.isOneOf(tok::kw_double, tok::kw_float,
                                      tok::kw_const, tok::identifier))
    insertBefore(At.Index, "constexpr");
}

void Repairer::giveMainResult(Error At) {
  if (At.Info.getID() == diag::err_missing_type_specifier) {
    if (Log.spelling(At.Index) == "main")
      insertBefore(At.Index, "int");
  } else if (Log[At.Index].Token.is(tok::kw_void)) {
    Changes.replace({At.Index, At.Index}, "int");
    say(At.Index, "'void main' is read as 'int main'");
  }
}

/// `int A::f();` inside `A`.
void Repairer::dropQualification(Error At) {
  CharSourceRange Range = At.Info.getNumFixItHints()
                              ? At.Info.getFixItHint(0).RemoveRange
                              : CharSourceRange();
  if (Range.isInvalid() || !Range.isTokenRange())
    return;
  TokenRange Tokens = Log.rangeOf(Range.getAsRange());
  Changes.replace(Tokens, "");
  say(Tokens.First,
      fmt::format("'{}' is ignored inside its own class", Log.text(Tokens)));
}

void Repairer::dropRepeatedDefault(Error At) {
  if (!At.Info.getNumRanges() || At.Info.getRange(0).isInvalid())
    return;
  TokenRange Value = Log.rangeOf(At.Info.getRange(0).getAsRange());
  awaitNote(At, [this, Value](const Diagnostic &Note) {
    auto Words = [&](TokenRange Range) {
      return llvm::map_range(
          llvm::seq_inclusive(Range.First, Range.Last),
          [this](unsigned Index) { return Log.spelling(Index); });
    };
    if (Note.getID() != diag::note_previous_definition ||
        !Note.getNumRanges() || Note.getRange(0).isInvalid() ||
        !llvm::equal(Words(Value),
                     Words(Log.rangeOf(Note.getRange(0).getAsRange()))))
      return false;
    Changes.replace({Value.First - 1, Value.Last}, "");
    say(Value.First, "this repeated default argument is ignored");
    return true;
  });
}

/// icc takes `p = new T[n] __attribute__((aligned(64)));`, to no effect.
void Repairer::dropLateAlignment(Error At) {
  unsigned First = At.Index + 1;
  if (First >= Log.size() || Log[First].Token.isNot(tok::kw___attribute) ||
      !Log[At.Index].Token.isOneOf(tok::r_square, tok::r_paren))
    return;
  Deferred.emplace_back([this, First] {
    // The name is the first within two parentheses, and must be the only one.
    unsigned Last = First + 1;
    bool OnlyAligns = true;
    for (int Depth = 0; Last + 1 < Log.size(); ++Last) {
      const Token &Part = Log[Last].Token;
      Depth += Part.is(tok::l_paren) - Part.is(tok::r_paren);
      if (Depth == 2 && Part.getIdentifierInfo())
        OnlyAligns &= llvm::is_contained({"align", "aligned", "__aligned__"},
                                         Log.spelling(Last));
      if (Depth <= 0)
        break;
    }
    if (!OnlyAligns)
      return Refused.push_back(
          {Log.location(First), "an attribute cannot follow an initialiser"});
    Changes.replace({First, Last}, "");
    say(First, "an alignment after an initialiser is ignored");
  });
}

/// icc lets a local variable have the name of a template's parameter.
void Repairer::renameLocal(Error At) {
  // The scope of one that a statement's parentheses declare ends sooner.
  const Scope *Around = Actions.getCurScope();
  if (!Actions.getCurFunctionDecl() || !Around->isCompoundStmtScope())
    return;
  Deferred.emplace_back([this, Name = At.Index] {
    std::string Old = Log.spelling(Name);
    std::string New = unusedName(Log, Old + "_local");
    for (unsigned Index = Name, End = endOfScope(Name, tok::eof); Index < End;
         ++Index)
      if (Log[Index].Token.is(tok::identifier) && Log.spelling(Index) == Old &&
          !Log[Index - 1].Token.isOneOf(tok::period, tok::arrow,
                                        tok::coloncolon))
        Changes.replace({Index, Index}, New);
    say(Name, fmt::format("'{}' hides the template's parameter, and is renamed "
                          "'{}'",
                          Old, New));
  });
}

/// Before C++11, `using namespace` served for `template class T<int>;`.
void Repairer::qualifyInstantiation(Error At) {
  unsigned Name = At.Index;
  if (At.Info.getArgKind(1) != DiagnosticsEngine::ak_nameddecl ||
      Log[Name].Token.isNot(tok::identifier) ||
      Log[Name - 1].Token.is(tok::coloncolon))
    return;
  const auto *Home = dyn_cast<NamespaceDecl>(
      llvm::bit_cast<const NamedDecl *>(At.Info.getRawArg(1)));
  if (!Home || Home->isInAnonymousNamespace() || Home->isAnonymousNamespace())
    return;
  std::string Qualified =
      Home->getQualifiedNameAsString() + "::" + Log.spelling(Name);
  Changes.replace({Name, Name}, Qualified);
  say(Name, fmt::format("read as '{}'", Qualified));
}

} // namespace offloadcc
