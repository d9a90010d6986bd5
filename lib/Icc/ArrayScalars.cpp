#include "ArrayScalars.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

SmallVector<const Stmt *> partsOf(const Stmt *S) {
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    return {Captured->getCapturedStmt()};
  return llvm::to_vector(llvm::make_filter_range(
      S->children(), [](const Stmt *Child) { return Child; }));
}

void ScalarHoister::hoist(const Stmt *S, OperandUse Use, bool IsGuarded,
                          SectionLoops &Loops) {
  const auto *Whole = dyn_cast<Expr>(S);
  if (!Whole || Whole->getBeginLoc().isInvalid() || Whole->containsErrors() ||
      isa<CXXDefaultArgExpr>(Whole))
    return;
  const Expr *E = Whole->IgnoreUnlessSpelledInSource();
  bool IsDependent = E->isTypeDependent();
  QualType Type = E->getType();
  // A copy serves where the object is read, or only seen as a constant.
  bool IsValue =
      IsDependent
          ? Use == OperandUse::Value
          : !Type->isArrayType() && !Type->isFunctionType() &&
                (E->isPRValue() ||
                 ((Whole->isPRValue() || Whole->getType().isConstQualified()) &&
                  Type.isTriviallyCopyableType(P.Context) &&
                  (Type->isScalarType() || Use == OperandUse::Value)));
  if (isStable(E, IsValue) || (IsGuarded && namesAny(E, Loops.PerElement)))
    return;
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  bool IsPath = isa<MemberExpr, CXXDependentScopeMemberExpr>(E) ||
                (!IsDependent && (isa<ArraySubscriptExpr>(E) ||
                                  (Unary && Unary->getOpcode() == UO_Deref)));
  if (isa<InitListExpr>(E) || E->hasPlaceholderType() || (!IsValue && IsPath)) {
    for (const Stmt *Part : partsOf(E))
      hoist(Part, isa<InitListExpr>(E) ? OperandUse::Value : OperandUse::Object,
            IsGuarded, Loops);
    return;
  }
  declareScalar(E, IsValue, IsGuarded, Loops);
}

/// Whether evaluating \p E for each element is the same as evaluating it
/// once.
bool ScalarHoister::isStable(const Expr *E, bool IsValue) const {
  if (isa<LambdaExpr, OverloadExpr, CXXThisExpr, StringLiteral,
          DependentScopeDeclRefExpr, PredefinedExpr>(E) ||
      E->getType()->isVoidType())
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return !IsValue || !isa<VarDecl>(Name->getDecl()) ||
           !(Name->getDecl()->getType()->isReferenceType() ||
             Name->getType().isVolatileQualified());
  // The analyses know a pointer member by its name.
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && Member->getType()->isPointerType())
    return isStable(Member->getBase()->IgnoreParenImpCasts(), false);
  return !E->isValueDependent() && !E->isTypeDependent() &&
         !Changes.touches(rangeOf(E)) && E->isEvaluatable(P.Context);
}

bool ScalarHoister::namesAny(
    const Stmt *S, const llvm::DenseSet<const IdentifierInfo *> &Words) const {
  TokenRange Range = rangeOf(S);
  return llvm::any_of(
      llvm::seq_inclusive(Range.First, Range.Last), [&](unsigned Index) {
        return Words.contains(P.Tokens[Index].Token.getIdentifierInfo());
      });
}

/// Puts a variable in the place of \p E: a copy if \p IsValue, and otherwise
/// a pointer or a reference.
void ScalarHoister::declareScalar(const Expr *E, bool IsValue, bool IsGuarded,
                                  SectionLoops &Loops) {
  const LangOptions &Language = P.Context.getLangOpts();
  std::string Name = fmt::format("offloadcc_section_scalar{}", Names++),
              Value = '(' +
                      renderExpression(P.Tokens, Changes, rangeOf(E),
                                       Loops.Macros) +
                      ')';
  if (E->refersToBitField())
    Value.insert(0, "+");
  if (!IsValue && Language.CPlusPlus11 && !IsGuarded) {
    Loops.Setup += fmt::format("auto &&{} = {}; ", Name, Value);
    return Changes.replace(rangeOf(E), Name);
  }
  // A dependent call may give a value, which has no address.
  IsValue |= E->isTypeDependent() && !isa<ArraySubscriptExpr>(E);
  if (!IsValue)
    Value.insert(0, "&");
  std::string Type = fmt::format(
      fmt::runtime(Language.CPlusPlus ? "__typeof__(offloadcc_value_of({}))"
                                      : "__typeof__(((void)0, {}))"),
      Value);
  std::string Use = Name;
  if (IsGuarded) {
    Loops.Setup += fmt::format("int {0}_known = 0; {1} {0}; ", Name, Type);
    Use = fmt::format("({0}_known ? {0} : ({0}_known = 1, {0} = {1}))", Name,
                      Value);
  } else {
    Loops.Setup += fmt::format("{} {} = {}; ",
                               Language.CPlusPlus11 ? "auto"
                               : Language.CPlusPlus ? Type
                                                    : "__auto_type",
                               Name, Value);
  }
  Changes.replace(rangeOf(E), IsValue ? Use : "(*" + Use + ")");
}

} // namespace offloadcc
