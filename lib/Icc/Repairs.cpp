// Which repair goes with which error, and what the repairs share.
#include "offloadcc/Icc/Repairs.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

void Repairs::mend(const Diagnostic &Info) {
  static constexpr std::pair<unsigned, void (Repairs::*)(Error)> Table[] = {
      {diag::err_undeclared_var_use, &Repairs::findUndeclared},
      {diag::err_undeclared_var_use_suggest, &Repairs::findUndeclared},
      {diag::err_found_in_dependent_base, &Repairs::qualifyMember},
      {diag::err_not_found_by_two_phase_lookup, &Repairs::includeHeader},
      {diag::err_no_member, &Repairs::includeHeader},
      {diag::err_no_member_suggest, &Repairs::includeHeader},
      {diag::err_no_member_template, &Repairs::includeHeader},
      {diag::err_no_member_template_suggest, &Repairs::includeHeader},
      {diag::err_typename_nested_not_found, &Repairs::includeHeader},
      {diag::err_unknown_nested_typename_suggest, &Repairs::includeHeader},
      {diag::err_unknown_typename, &Repairs::includeHeader},
      {diag::err_unknown_typename_suggest, &Repairs::includeHeader},
      {diag::err_typename_missing, &Repairs::markTypename},
      {diag::err_template_kw_missing, &Repairs::markTemplate},
      {diag::err_missing_dependent_template_keyword, &Repairs::markTemplate},
      {diag::err_bound_member_function, &Repairs::markMemberTemplate},
      {diag::ext_in_class_initializer_float_type_cxx11,
       &Repairs::markConstexpr},
      {diag::err_main_returns_nonint, &Repairs::giveMainResult},
      {diag::err_missing_type_specifier, &Repairs::giveMainResult},
      {diag::err_member_extra_qualification, &Repairs::dropQualification},
      {diag::err_param_default_argument_redefinition,
       &Repairs::dropRepeatedDefault},
      {diag::err_typecheck_invalid_lvalue_addrof, &Repairs::addressStream},
      {diag::err_expected_semi_declaration, &Repairs::dropLateAlignment},
      {diag::err_expected_semi_decl_list, &Repairs::dropLateAlignment},
      {diag::err_conflicting_types, &Repairs::declareProcedure},
      {diag::err_static_non_static, &Repairs::declareProcedure},
      {diag::err_typecheck_comparison_of_pointer_integer,
       &Repairs::compareWithCharacter},
      {diag::err_template_param_shadow, &Repairs::renameLocal},
      {diag::err_explicit_instantiation_unqualified_wrong_namespace,
       &Repairs::qualifyInstantiation},
      {diag::err_goto_into_protected_scope, &Repairs::jumpPastInitialisers},
      {diag::err_switch_into_protected_scope, &Repairs::jumpPastInitialisers},
      {diag::err_omp_no_dsa_for_variable, &Repairs::shareConstant},
      {diag::err_typecheck_ordered_comparison_of_pointer_and_zero,
       &Repairs::compareWithNull},
      {diag::err_init_conversion_failed, &Repairs::convertInitialiser},
      {diag::err_bad_cxx_cast_qualifiers_away, &Repairs::castToFunction},
      {diag::err_pragma_loop_precedes_nonloop, &Repairs::dropHint},
      {diag::err_omp_not_for, &Repairs::dropInnerSimd}};
  if (Info.getSourceManager().isInSystemHeader(Info.getLocation()))
    return;
  for (auto [Id, Repair] : Table)
    if (Id == Info.getID())
      (this->*Repair)({Info, Log->indexOf(Info.getLocation())});
  // One parse then finds them all.
  if (isMending())
    Semantics->getDiagnostics().setErrorLimit(0);
}

void Repairs::HandleDiagnostic(DiagnosticsEngine::Level Level,
                               const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  settle(Level == DiagnosticsEngine::Note ? &Info : nullptr);
  if (Log && !ShowedError && Info.getLocation().isValid() &&
      Level >= DiagnosticsEngine::Error)
    mend(Info);
  if (Log && isMending())
    return;
  ShowedError |= Level >= DiagnosticsEngine::Error;
  Next.HandleDiagnostic(Level, Info);
}

bool Repairs::conclude(Diagnostics &Diags, Revisions &Texts) {
  if (!Log)
    return false;
  settle(nullptr);
  for (const std::function<void()> &Finish : std::exchange(Deferred, {}))
    Finish();
  if (!ShowedError && !Semantics->getLangOpts().CPlusPlus)
    declareImplicitFunctions();
  if (!isMending())
    return false;

  const TokenLog &Tokens = *std::exchange(Log, nullptr);
  // Forgets a fatal error, after which nothing would be shown.
  DiagnosticsEngine &Engine = Semantics->getDiagnostics();
  Engine.Reset(/*soft=*/true);
  // A build that passed -Werror under icc still does.
  Engine.setWarningsAsErrors(false);
  for (const Message &Each : Done)
    Diags.warn(Warning::Dialect, Each.Where, Each.Text);
  for (const Message &Each : Refused)
    Diags.error(Each.Where, Each.Text);
  if (Diags.failed())
    return true;
  std::string Lines;
  for (const std::string &Line : Preamble)
    Lines += Line + "\n";
  Texts.add(Tokens, Changes,
            Lines.empty() ? ""
                          : "#pragma clang diagnostic push\n#pragma clang "
                            "diagnostic ignored \"-Weverything\"\n" +
                                Lines + "#pragma clang diagnostic pop\n");
  return true;
}

void Repairs::say(unsigned Index, std::string Text) {
  Done.push_back({Log->location(Index), std::move(Text)});
}

void Repairs::awaitNote(Error At, NoteRepair Repair) {
  SmallString<128> Text;
  At.Info.FormatDiagnostic(Text);
  Awaited.emplace(Message{At.Info.getLocation(), Text.str().str()},
                  std::move(Repair));
}

/// A note that is not the awaited one may tell of a template or a macro.
void Repairs::settle(const Diagnostic *Note) {
  if (!Awaited || (Note && !Awaited->second(*Note)))
    return;
  if (!Note)
    Refused.push_back(Awaited->first);
  Awaited.reset();
}

void Repairs::insertBefore(unsigned Index, StringRef Word) {
  // If the word is there already, it did not help.
  if (Log->spelling(Index - 1) == Word)
    return;
  Changes.replace({Index, Index}, Word.str() + " " + Log->spelling(Index));
  say(Index, fmt::format("read as if '{}' stood before '{}'", Word.str(),
                         Log->spelling(Index)));
}

/// The brace that closes the block around \p Index, or an \p Or before it that
/// no inner block holds.
unsigned Repairs::endOfScope(unsigned Index, tok::TokenKind Or) const {
  for (int Depth = 0; Index + 1 < Log->size(); ++Index) {
    const Token &Next = (*Log)[Index].Token;
    Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
    if (Depth < 0 || (!Depth && Next.is(Or)))
      break;
  }
  return Index;
}

} // namespace offloadcc
