// Which repair goes with which error, and what the repairs share.
#include "Repairer.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

struct Repairer::Row {
  void (Repairer::*Repair)(Error);
  /// The errors of Clang's that it answers.
  std::vector<unsigned> Errors;
  /// If not null, the row is passed over where this is false.
  bool (Repairer::*Applies)(Error) const = nullptr;
};

ArrayRef<Repairer::Row> Repairer::table() {
  static const Row Rows[] = {
      {&Repairer::declareRestrict,
       {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest},
       &Repairer::isRestrict},
      {&Repairer::qualifyMember,
       {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest},
       &Repairer::isInheritedMember},
      {&Repairer::qualifyMember, {diag::err_found_in_dependent_base}},
      {&Repairer::includeHeader,
       {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
        diag::err_not_found_by_two_phase_lookup, diag::err_no_member,
        diag::err_no_member_suggest, diag::err_no_member_template,
        diag::err_no_member_template_suggest,
        diag::err_typename_nested_not_found,
        diag::err_unknown_nested_typename_suggest, diag::err_unknown_typename,
        diag::err_unknown_typename_suggest},
       &Repairer::lacksHeader},
      {&Repairer::dropHostStatement,
       {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest}},
      {&Repairer::markTypename, {diag::err_typename_missing}},
      {&Repairer::markTemplate,
       {diag::err_template_kw_missing,
        diag::err_missing_dependent_template_keyword}},
      {&Repairer::markMemberTemplate, {diag::err_bound_member_function}},
      {&Repairer::markConstexpr,
       {diag::ext_in_class_initializer_float_type_cxx11}},
      {&Repairer::giveMainResult,
       {diag::err_main_returns_nonint, diag::err_missing_type_specifier}},
      {&Repairer::dropQualification, {diag::err_member_extra_qualification}},
      {&Repairer::dropRepeatedDefault,
       {diag::err_param_default_argument_redefinition}},
      {&Repairer::addressStream, {diag::err_typecheck_invalid_lvalue_addrof}},
      {&Repairer::dropLateAlignment,
       {diag::err_expected_semi_declaration,
        diag::err_expected_semi_decl_list}},
      {&Repairer::declareProcedure,
       {diag::err_conflicting_types, diag::err_static_non_static}},
      {&Repairer::compareWithCharacter,
       {diag::err_typecheck_comparison_of_pointer_integer}},
      {&Repairer::renameLocal, {diag::err_template_param_shadow}},
      {&Repairer::qualifyInstantiation,
       {diag::err_explicit_instantiation_unqualified_wrong_namespace}},
      {&Repairer::jumpPastInitialisers,
       {diag::err_goto_into_protected_scope,
        diag::err_switch_into_protected_scope}},
      {&Repairer::shareConstant, {diag::err_omp_no_dsa_for_variable}},
      {&Repairer::compareWithNull,
       {diag::err_typecheck_ordered_comparison_of_pointer_and_zero}},
      {&Repairer::convertInitialiser, {diag::err_init_conversion_failed}},
      {&Repairer::castToFunction, {diag::err_bad_cxx_cast_qualifiers_away}},
      {&Repairer::storeThroughConst, {diag::err_typecheck_assign_const}},
      {&Repairer::dropHint, {diag::err_pragma_loop_precedes_nonloop}},
      {&Repairer::dropInnerSimd, {diag::err_omp_not_for}},
  };
  return Rows;
}

void Repairer::repair(const Diagnostic &Info) {
  if (Info.getSourceManager().isInSystemHeader(Info.getLocation()))
    return;
  for (const auto &[Repair, Errors, Applies] : table()) {
    if (!llvm::is_contained(Errors, Info.getID()))
      continue;
    Error At{Info, Log.indexOf(Info.getLocation())};
    if (!Applies || (this->*Applies)(At)) {
      (this->*Repair)(At);
      break;
    }
  }
  // One parse then finds them all.
  if (hasWork())
    Actions.getDiagnostics().setErrorLimit(0);
}

void Repairer::repairAtEnd() {
  for (const std::function<void()> &Finish : std::exchange(Deferred, {}))
    Finish();
  // Clang only warns about these, and `-w` hides the warning.
  if (!Actions.getLangOpts().CPlusPlus)
    declareImplicitFunctions();
}

void Repairer::revise(Diagnostics &Diags, Repairs::Taker Take) {
  assert(Deferred.empty() && !Awaited && "a repair is unfinished");
  // Forgets a fatal error, after which nothing would be shown.
  DiagnosticsEngine &Engine = Actions.getDiagnostics();
  Engine.Reset(/*soft=*/true);
  // A build that passed -Werror under icc still does.
  Engine.setWarningsAsErrors(false);
  for (const Message &Each : Done)
    Diags.warn(Warning::Dialect, Each.Where, Each.Text);
  for (const Message &Each : Refused)
    Diags.error(Each.Where, Each.Text);
  if (Diags.failed())
    return;
  Take(Changes, std::vector(Preamble.begin(), Preamble.end()));
}

void Repairer::say(unsigned Index, std::string Text) {
  Done.push_back({Log.location(Index), std::move(Text)});
}

void Repairer::awaitNote(Error At, NoteRepair Repair) {
  SmallString<128> Text;
  At.Info.FormatDiagnostic(Text);
  Awaited.emplace(Message{At.Info.getLocation(), Text.str().str()},
                  std::move(Repair));
}

/// A note that is not the awaited one may tell of a template or a macro.
void Repairer::settle(const Diagnostic *Note) {
  if (!Awaited || (Note && !Awaited->second(*Note)))
    return;
  if (!Note)
    Refused.push_back(Awaited->first);
  Awaited.reset();
}

void Repairer::insertBefore(unsigned Index, StringRef Word) {
  // If the word is there already, it did not help.
  if (Log.spelling(Index - 1) == Word)
    return;
  Changes.replace({Index, Index}, Word.str() + " " + Log.spelling(Index));
  say(Index, fmt::format("read as if '{}' stood before '{}'", Word.str(),
                         Log.spelling(Index)));
}

/// The brace that closes the block around \p Index, or an \p Or before it that
/// no inner block holds.
unsigned Repairer::endOfScope(unsigned Index, tok::TokenKind Or) const {
  for (int Depth = 0; Index + 1 < Log.size(); ++Index) {
    const Token &Next = Log[Index].Token;
    Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
    if (Depth < 0 || (!Depth && Next.is(Or)))
      break;
  }
  return Index;
}

} // namespace offloadcc
