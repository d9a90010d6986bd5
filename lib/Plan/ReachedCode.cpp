#include "ReachedCode.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace offloadcc {
namespace {

bool isOrDerivesFrom(const CXXRecordDecl &Class, const CXXRecordDecl *Base) {
  return declaresSameEntity(&Class, Base) || Class.isDerivedFrom(Base);
}

/// The class that \p Type is or points at, if it has a definition.
const CXXRecordDecl *classOf(QualType Type) {
  const CXXRecordDecl *Class =
      (Type->isPointerType() ? Type->getPointeeType() : Type)
          ->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

} // namespace

ReachedCode::ReachedCode(const Program &P, const Kernel &K,
                         ArrayRef<const Expr *> Direct)
    : P(P) {
  for (const Stmt *S : K.Statements)
    visit(S, Direct);
}

void ReachedCode::visit(const Stmt *Code, ArrayRef<const Expr *> Direct) {
  const Uses &Used = collectUses(P, Code);
  for (const Use &U : Used.Variables)
    if (U.mayWrite())
      Written.insert(U.Variable);
  for (const Use &U : Used.Members) {
    const Decl *Field = cast<MemberExpr>(U.Where)->getMemberDecl();
    if (U.mayWrite())
      Written.insert(Field);
    if (llvm::none_of(Direct, [&](const Expr *Known) {
          return isSameExpression(Known, U.Where);
        }))
      Named.insert(Field);
  }
  if (!Used.Members.empty() || P.Context.getLangOpts().CPlusPlus)
    forEachStatement(P, Code, [&](const Stmt *S) { note(S); });
  for (const auto &[Call, Callee] :
       llvm::concat<const CallSite>(Used.Calls, Used.HiddenCalls))
    visitCallee(Callee);
}

void ReachedCode::visitCallee(const FunctionDecl *Callee) {
  if (Callee && (Callee->getBuiltinID() || !Seen.insert(Callee).second))
    return;
  const FunctionDecl *Defined = nullptr;
  if (!Callee || !Callee->hasBody(Defined) || !Defined->getBody()) {
    HasUnseenCode |=
        !Callee ||
        !(Callee->isTrivial() ||
          P.Context.getSourceManager().isInSystemHeader(Callee->getLocation()));
    return;
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Defined))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      visit(Each->getInit());
  visit(Defined->getBody());
}

void ReachedCode::note(const Stmt *S) {
  const auto *Cast = dyn_cast<CastExpr>(S);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S)) {
    const Expr *Array = Element->getBase()->IgnoreParenImpCasts();
    const auto *Fixed = P.Context.getAsConstantArrayType(Array->getType());
    if (Fixed && !Fixed->isZeroSize() &&
        isa<IntegerLiteral>(Element->getIdx()) &&
        cast<IntegerLiteral>(Element->getIdx())->getValue().isZero())
      WithinBounds.insert(Array);
  } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
    // A last member of one element is flexible only if the 1 is written there.
    if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
        Field && Field->getType()->isArrayType() &&
        !WithinBounds.contains(Member) &&
        Member->isFlexibleArrayMemberLike(
            P.Context,
            LangOptions::StrictFlexArraysLevelKind::OneZeroOrIncomplete,
            /*IgnoreTemplateOrMacroSubstitution=*/true) &&
        !P.Context.getSourceManager().isInSystemHeader(Field->getLocation()))
      Flexible.insert(Field->getParent());
  } else if (Cast && llvm::is_contained({CK_BaseToDerived, CK_Dynamic},
                                        Cast->getCastKind())) {
    const CXXRecordDecl *From = classOf(Cast->getSubExpr()->getType());
    if (const CXXRecordDecl *To = classOf(Cast->getType()); From && To)
      Downcasts.emplace_back(From, To);
  } else if (Cast && llvm::any_of(Cast->path(), [](const auto *Base) {
               return Base->isVirtual();
             })) {
    Dynamic.insert(classOf(Cast->getSubExpr()->getType()));
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    if (!Method || !Method->isVirtual())
      return;
    const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Call);
    const CXXMethodDecl *Known = Method->getDevirtualizedMethod(
        OnObject ? OnObject->getImplicitObjectArgument() : Call->getArg(0),
        /*IsAppleKext=*/false);
    visitCallee(Known);
    if (!Known)
      Dynamic.insert(Method->getParent());
  }
}

bool ReachedCode::mayPassEndOf(const RecordDecl &Record) const {
  if (Flexible.contains(&Record) ||
      (HasUnseenCode && Record.hasFlexibleArrayMember()))
    return true;
  auto SizeOf = [&](const RecordDecl *Of) {
    return P.Context.getTypeSize(P.Context.getCanonicalTagType(Of));
  };
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  return Class && llvm::any_of(Downcasts, [&](const auto &Cast) {
           return isOrDerivesFrom(*Class, Cast.first) &&
                  Cast.second->isDerivedFrom(Class) &&
                  SizeOf(Cast.second) > SizeOf(Class);
         });
}

bool ReachedCode::dependsOnDynamicType(const CXXRecordDecl &Class) const {
  return Class.isDynamicClass() && !Class.isEffectivelyFinal() &&
         llvm::any_of(Dynamic, [&](const CXXRecordDecl *Base) {
           return Base && isOrDerivesFrom(Class, Base);
         });
}

} // namespace offloadcc
