#include "Repairs.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace offloadcc {
namespace {

using Role = TokenLog::Role;

const void *pointerArgument(const Diagnostic &Info, unsigned Index) {
  return llvm::bit_cast<const void *>(Info.getRawArg(Index));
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
  return Method && Method->isInstance() && Method->isTemplated() &&
         Name.is(tok::identifier) &&
         inherits(Method->getParent(), Name.getIdentifierInfo());
}

} // namespace

void Repairs::HandleDiagnostic(DiagnosticsEngine::Level Level,
                               const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  if (Log && !ShowedError && Info.getLocation().isValid() &&
      Level >= DiagnosticsEngine::Error)
    mend(Info);
  if (!Changes.empty())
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
    if (!namesInheritedMember(*Semantics, (*Log)[Index].Token))
      return;
    [[fallthrough]];
  case diag::err_found_in_dependent_base:
    if (!(*Log)[Index - 1].Token.isOneOf(tok::arrow, tok::coloncolon))
      Changes.replace({Index, Index}, "this->" + Log->spelling(Index));
    return;
  case diag::err_omp_no_dsa_for_variable:
    return shareConstants(Info, Index);
  case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
    return compareWithNull(Index);
  case diag::err_init_conversion_failed:
    return castToDeclared(Info, Index);
  case diag::err_pragma_loop_precedes_nonloop:
    return dropHintBefore(Index);
  case diag::err_omp_not_for:
    return dropInnerSimd(Index);
  default:
    return;
  }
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
    if (Argument >= Info.getNumArgs() ||
        Info.getArgKind(Argument) != DiagnosticsEngine::ak_qualtype)
      return false;
    QualType Type = QualType::getFromOpaquePtr(pointerArgument(Info, Argument));
    return Type->isPointerType() && Type->isVariablyModifiedType();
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

void Repairs::compareWithNull(unsigned Operator) {
  const Token &Written = (*Log)[Operator].Token;
  if (Written.isOneOf(tok::greater, tok::lessequal) &&
      Log->spelling(Operator + 1) == "0")
    Changes.replace({Operator, Operator},
                    Written.is(tok::greater) ? "!=" : "==");
}

/// icc ignores a hint that no loop follows.
void Repairs::dropHintBefore(unsigned Index) {
  while (Index-- && (*Log)[Index].Is != Role::Code)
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
