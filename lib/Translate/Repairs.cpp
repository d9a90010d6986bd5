#include "Repairs.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace offloadcc {
namespace {

using Role = TokenLog::Role;

const void *pointerArgument(const Diagnostic &Info, unsigned Index) {
  return llvm::bit_cast<const void *>(Info.getRawArg(Index));
}

/// Null if that argument is not a type.
QualType typeArgument(const Diagnostic &Info, unsigned Index) {
  return Index < Info.getNumArgs() &&
                 Info.getArgKind(Index) == DiagnosticsEngine::ak_qualtype
             ? QualType::getFromOpaquePtr(pointerArgument(Info, Index))
             : QualType();
}

/// Looks in the primary template of each base that depends on a parameter.
bool inherits(const CXXRecordDecl *Class, const IdentifierInfo *Name,
              unsigned Depth = 0) {
  // A template may derive from another instance of itself.
  constexpr unsigned MaxDepth = 8;
  if (!Class->hasDefinition() || Depth > MaxDepth)
    return false;
  return llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    if (const auto *Use = Base.getType()->getAs<TemplateSpecializationType>())
      if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
              Use->getTemplateName().getAsTemplateDecl()))
        Parent = Template->getTemplatedDecl();
    return Parent && Parent->hasDefinition() &&
           (llvm::any_of(Parent->getDefinition()->lookup(Name),
                         [](const NamedDecl *Member) {
                           return !isa<TypeDecl>(Member);
                         }) ||
            inherits(Parent, Name, Depth + 1));
  });
}

bool namesInheritedMember(Sema &Semantics, const Token &Name) {
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Semantics.getCurFunctionDecl());
  return Method && Method->isTemplated() && Name.is(tok::identifier) &&
         inherits(Method->getParent(), Name.getIdentifierInfo());
}

/// What makes a name in the current function a member of its class.
std::string selfOf(Sema &Semantics) {
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Semantics.getCurFunctionDecl());
  return Method && Method->isStatic()
             ? Method->getParent()->getNameAsString() + "::"
             : "this->";
}

} // namespace

bool Repairs::found() {
  for (const std::function<void()> &Finish : std::exchange(Deferred, {}))
    Finish();
  if (!ShowedError && !Semantics->getLangOpts().CPlusPlus)
    declareImplicitFunctions();
  return isMending();
}

std::string Repairs::mendedFile() const {
  std::string Text;
  for (const std::string &Line : Preamble)
    Text += Line + "\n";
  return Text + renderFile(*Log, Changes);
}

void Repairs::HandleDiagnostic(DiagnosticsEngine::Level Level,
                               const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  if (Log && !ShowedError && Info.getLocation().isValid() &&
      Level >= DiagnosticsEngine::Error)
    mend(Info);
  if (isMending())
    return;
  ShowedError |= Level >= DiagnosticsEngine::Error;
  Next.HandleDiagnostic(Level, Info);
}

void Repairs::mend(const Diagnostic &Info) {
  if (Info.getSourceManager().isInSystemHeader(Info.getLocation()))
    return;
  unsigned Index = Log->indexOf(Info.getLocation());
  switch (Info.getID()) {
  case diag::err_undeclared_var_use:
  case diag::err_undeclared_var_use_suggest:
    // `T *restrict)` named a parameter after all. IccDialect learns from this.
    if (Log->spelling(Index) == "restrict") {
      addOnce("struct offloadcc_names { int restrict; };");
      return;
    }
    if (!namesInheritedMember(*Semantics, (*Log)[Index].Token)) {
      if (!includeHeaderFor(Index))
        dropHostStatement(Index);
      return;
    }
    [[fallthrough]];
  case diag::err_found_in_dependent_base:
    if (!(*Log)[Index - 1].Token.isOneOf(tok::arrow, tok::coloncolon))
      Changes.replace({Index, Index},
                      selfOf(*Semantics) + Log->spelling(Index));
    return;
  case diag::err_not_found_by_two_phase_lookup:
  case diag::err_no_member:
  case diag::err_no_member_suggest:
  case diag::err_no_member_template:
  case diag::err_no_member_template_suggest:
  case diag::err_typename_nested_not_found:
  case diag::err_unknown_nested_typename_suggest:
  case diag::err_unknown_typename:
  case diag::err_unknown_typename_suggest:
    includeHeaderFor(Index);
    return;
  case diag::err_typename_missing:
    return insertBefore(Index, "typename");
  case diag::err_template_kw_missing:
  case diag::err_missing_dependent_template_keyword:
    return markTemplate(Info, Index);
  case diag::err_bound_member_function:
    if (Info.getNumRanges())
      if (unsigned Name = Log->indexOf(Info.getRange(0).getEnd());
          (*Log)[Name + 1].Token.is(tok::less) &&
          (*Log)[Name - 1].Token.isOneOf(tok::period, tok::arrow))
        insertBefore(Name, "template");
    return;
  case diag::ext_in_class_initializer_float_type_cxx11:
    if ((*Log)[Index - 1].Token.isOneOf(tok::kw_double, tok::kw_float,
                                        tok::kw_const, tok::identifier))
      insertBefore(Index, "constexpr");
    return;
  case diag::err_main_returns_nonint:
    if ((*Log)[Index].Token.is(tok::kw_void))
      Changes.replace({Index, Index}, "int");
    return;
  case diag::err_missing_type_specifier:
    if (Log->spelling(Index) == "main")
      insertBefore(Index, "int");
    return;
  case diag::err_member_extra_qualification:
    if (Info.getNumFixItHints())
      dropRange(Info.getFixItHint(0).RemoveRange);
    return;
  case diag::err_param_default_argument_redefinition:
    if (Info.getNumRanges())
      dropRange(Info.getRange(0), /*Before=*/1);
    return;
  case diag::err_typecheck_invalid_lvalue_addrof:
    return addressStream(Info);
  case diag::err_expected_semi_declaration:
  case diag::err_expected_semi_decl_list:
    return dropLateAlignment(Index);
  case diag::err_conflicting_types:
  case diag::err_static_non_static:
    return declareProcedure(Index);
  case diag::err_typecheck_comparison_of_pointer_integer:
    return spellNull(Index + 1);
  case diag::err_template_param_shadow:
    return renameLocal(Index);
  case diag::err_explicit_instantiation_unqualified_wrong_namespace:
    return qualifyInstantiation(Info, Index);
  case diag::err_goto_into_protected_scope:
  case diag::err_switch_into_protected_scope:
    if (const FunctionDecl *Function =
            Semantics->getCurFunctionDecl(/*AllowLambda=*/true))
      splitInitialisers(Function->getBody());
    return;
  case diag::err_omp_no_dsa_for_variable:
    return shareConstants(Info, Index);
  case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
    return compareWithNull(Index);
  case diag::err_init_conversion_failed:
    if (QualType Target = typeArgument(Info, 1);
        !Target.isNull() && Target->isPointerType())
      spellNull(Index);
    return castToDeclared(Info, Index);
  case diag::err_bad_cxx_cast_qualifiers_away:
    return castToFunction(Info, Index);
  case diag::err_pragma_loop_precedes_nonloop:
    return dropHintBefore(Index);
  case diag::err_omp_not_for:
    return dropInnerSimd(Index);
  default:
    return;
  }
}

void Repairs::insertBefore(unsigned Index, StringRef Word) {
  // If the word is there already, it did not help.
  if (Log->spelling(Index - 1) != Word)
    Changes.replace({Index, Index}, Word.str() + " " + Log->spelling(Index));
}

/// icc needs no `template` in `object.template get<1>()`.
void Repairs::markTemplate(const Diagnostic &Info, unsigned Start) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  for (unsigned Index = Start;
       Index < Log->size() && (*Log)[Index].Token.isNot(tok::semi); ++Index)
    if ((*Log)[Index - 1].Token.isOneOf(tok::period, tok::arrow,
                                        tok::coloncolon) &&
        Message.str().contains("'" + Log->spelling(Index) + "'") &&
        (*Log)[Index].Token.is(tok::identifier))
      return insertBefore(Index, "template");
}

/// Takes \p Before more tokens from in front of \p Range.
void Repairs::dropRange(CharSourceRange Range, unsigned Before) {
  if (Range.isInvalid() || !Range.isTokenRange())
    return;
  TokenRange Tokens = Log->rangeOf(Range.getAsRange());
  Changes.replace({Tokens.First - Before, Tokens.Last}, "");
}

/// `&(std::ostringstream() << value)` was an `ostream *` in old libraries.
void Repairs::addressStream(const Diagnostic &Info) {
  QualType Type = typeArgument(Info, 0);
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (Class && Class->getIdentifier() &&
      Class->getName().ends_with("stringstream") && Info.getNumRanges())
    Changes.surround(
        Log->rangeOf(Info.getRange(0).getAsRange()),
        "const_cast<std::ostream &>(static_cast<const std::ostream &>(", "))");
}

/// icc takes `p = new T[n] __attribute__((aligned(64)));`, to no effect.
void Repairs::dropLateAlignment(unsigned Last) {
  unsigned First = Last + 1;
  if (First >= Log->size() || (*Log)[First].Token.isNot(tok::kw___attribute) ||
      !(*Log)[Last].Token.isOneOf(tok::r_square, tok::r_paren))
    return;
  Deferred.emplace_back([this, First] {
    Changes.replace({First, endOfScope(First, tok::semi)}, ";");
  });
}

/// In C++98, which was icc's default, these are null pointers.
void Repairs::spellNull(unsigned Index) {
  if (Index < Log->size() &&
      llvm::is_contained({"false", "'\\0'"}, Log->spelling(Index)))
    Changes.replace({Index, Index}, "0");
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

/// icc lets a local variable have the name of a template's parameter.
void Repairs::renameLocal(unsigned Name) {
  // The scope of one that a statement's parentheses declare ends sooner.
  const Scope *Around = Semantics->getCurScope();
  if (!Semantics->getCurFunctionDecl() || !Around->isCompoundStmtScope())
    return;
  Deferred.emplace_back([this, Name] {
    std::string Old = Log->spelling(Name);
    for (unsigned Index = Name, End = endOfScope(Name, tok::eof); Index < End;
         ++Index)
      if ((*Log)[Index].Token.is(tok::identifier) &&
          Log->spelling(Index) == Old &&
          !(*Log)[Index - 1].Token.isOneOf(tok::period, tok::arrow,
                                           tok::coloncolon))
        Changes.replace({Index, Index}, "offloadcc_" + Old);
  });
}

/// Before C++11, `using namespace` served for `template class T<int>;`.
void Repairs::qualifyInstantiation(const Diagnostic &Info, unsigned Name) {
  if (Info.getArgKind(1) != DiagnosticsEngine::ak_nameddecl ||
      (*Log)[Name].Token.isNot(tok::identifier) ||
      (*Log)[Name - 1].Token.is(tok::coloncolon))
    return;
  const auto *Home = dyn_cast<NamespaceDecl>(
      static_cast<const NamedDecl *>(pointerArgument(Info, 1)));
  if (Home && !Home->isInAnonymousNamespace() && !Home->isAnonymousNamespace())
    Changes.replace({Name, Name}, Home->getQualifiedNameAsString() +
                                      "::" + Log->spelling(Name));
}

/// Before OpenMP 4, `default(none)` did not apply to constants.
void Repairs::shareConstants(const Diagnostic &Info, unsigned Use) {
  if (Info.getArgKind(0) != DiagnosticsEngine::ak_nameddecl)
    return;
  const auto *Variable = dyn_cast<VarDecl>(
      static_cast<const NamedDecl *>(pointerArgument(Info, 0)));
  if (!Variable || !Variable->getType().isConstant(Semantics->Context))
    return;
  // If this is a nested directive's, the next parse finds the error again.
  for (unsigned Index = Use; Index > 2; --Index)
    if ((*Log)[Index].Is == Role::InDirective &&
        (*Log)[Index - 2].Token.is(tok::kw_default) &&
        Log->spelling(Index) == "none")
      return Changes.replace({Index, Index}, "shared");
}

/// To Clang's C++, the two types in `T (*a)[n] = (T (*)[n])p` differ.
void Repairs::castToDeclared(const Diagnostic &Info, unsigned Name) {
  auto IsVariableRows = [&](unsigned Argument) {
    QualType Type = typeArgument(Info, Argument);
    return !Type.isNull() && Type->isPointerType() &&
           Type->isVariablyModifiedType();
  };
  if (!IsVariableRows(1) || !IsVariableRows(3) ||
      (*Log)[Name].Token.isNot(tok::identifier))
    return;
  unsigned Equal = Name;
  while (Equal + 2 < Log->size() &&
         !(*Log)[Equal].Token.isOneOf(tok::equal, tok::semi))
    ++Equal;
  if ((*Log)[Equal].Token.is(tok::equal) &&
      (*Log)[Equal + 2].Token.isNot(tok::kw_typeof))
    Changes.replace({Equal, Equal},
                    "= (__typeof__(" + Log->spelling(Name) + "))");
}

/// A function cannot be const, so a cast from `const void *` loses nothing.
void Repairs::castToFunction(const Diagnostic &Info, unsigned Keyword) {
  QualType Target = typeArgument(Info, 2);
  if (Target.isNull() || !Target->isFunctionPointerType() ||
      (*Log)[Keyword].Token.isNot(tok::kw_reinterpret_cast))
    return;
  unsigned Close = Log->indexOf(Info.getRange(0).getEnd()), Open = Close;
  for (int Depth = 1; Depth && --Open > Keyword;)
    Depth += (*Log)[Open].Token.is(tok::r_paren) -
             (*Log)[Open].Token.is(tok::l_paren);
  if (Open > Keyword && (*Log)[Close].Token.is(tok::r_paren))
    Changes.surround({Open, Close}, "((void *)", ")");
}

void Repairs::compareWithNull(unsigned Operator) {
  const Token &Written = (*Log)[Operator].Token;
  if (Written.isOneOf(tok::greater, tok::lessequal) &&
      Log->spelling(Operator + 1) == "0")
    Changes.replace({Operator, Operator},
                    Written.is(tok::greater) ? "!=" : "==");
}

/// icc ignores a hint that no loop follows.
void Repairs::dropHintBefore(unsigned Index) {
  for (--Index; Index && (*Log)[Index].Is != Role::Code; --Index)
    if ((*Log)[Index].Is == Role::Pragma &&
        StringRef(Log->line(Index).Text).contains("unroll"))
      Changes.replace({Index, Index}, "");
}

/// icc takes `omp parallel for` and then `omp simd` before one loop. The second
/// only tunes, unless it gives the threads their own variables.
void Repairs::dropInnerSimd(unsigned Index) {
  if ((*Log)[Index].Is != Role::Pragma)
    return;
  TokenRange Range = Log->pragma(Index);
  std::string Text = Log->line(Index).Text;
  llvm::erase_if(Text, llvm::isSpace);
  if (Text.starts_with("ompsimd") &&
      llvm::none_of(
          ArrayRef<StringRef>{"private(", "linear(", "reduction("},
          [&](StringRef Clause) { return StringRef(Text).contains(Clause); }))
    Changes.replace(Range, "");
}

} // namespace offloadcc
