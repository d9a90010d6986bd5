#include "DeclaredExtent.h"
#include "offloadcc/Directive/Listings.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Whether \p S does anything with \p Variable but read it.
bool mayChange(const Stmt *S, const VarDecl *Variable) {
  if (!S)
    return false;
  // A directive's operands are cast to void.
  if (const auto *Cast = dyn_cast<CastExpr>(S);
      Cast && variableOf(Cast->getSubExpr()) == Variable &&
      llvm::is_contained({CK_LValueToRValue, CK_ToVoid}, Cast->getCastKind()))
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl() == Variable;
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return mayChange(Child, Variable);
  });
}

/// Whether \p Extent means all through \p Function what it did on entry.
bool keepsItsValue(const Stmt *Extent, const FunctionDecl *Function) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(Extent)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    bool IsHidden = llvm::any_of(Function->decls(), [&](const Decl *Local) {
      const auto *Other = dyn_cast<NamedDecl>(Local);
      return Other && Other != Variable &&
             Other->getDeclName() == Name->getDecl()->getDeclName();
    });
    return !IsHidden && (!Variable || Variable->getType().isConstQualified() ||
                         (isa<ParmVarDecl>(Variable) &&
                          !mayChange(Function->getBody(), Variable)));
  }
  return !isa<CallExpr, MemberExpr, ArraySubscriptExpr>(Extent) &&
         llvm::all_of(Extent->children(), [&](const Stmt *Child) {
           return keepsItsValue(Child, Function);
         });
}

const Expr *declaredExtent(const VarDecl *Variable,
                           const FunctionDecl *Function) {
  if (!isa_and_nonnull<ParmVarDecl>(Variable) ||
      Variable->getDeclContext() != Function || !Variable->getTypeSourceInfo())
    return nullptr;
  auto Array =
      Variable->getTypeSourceInfo()->getTypeLoc().getAsAdjusted<ArrayTypeLoc>();
  const Expr *Extent = Array ? Array.getSizeExpr() : nullptr;
  return Extent && keepsItsValue(Extent, Function) &&
                 !mayChange(Function->getBody(), Variable)
             ? Extent->IgnoreImpCasts()
             : nullptr;
}

} // namespace

void addDeclaredExtents(const Program &P, Construct &D) {
  if (D.isLEO() || D.Kind == DirectiveKind::ExitData)
    return;
  for (Clause &C : D.Clauses)
    for (DataRef &Ref : C.Refs) {
      const VarDecl *Variable = variableOf(Ref.Base.Value);
      bool IsBare = Ref.Dimensions.empty();
      if (!C.allocates() ||
          (IsBare ? D.Parent && clauseCovering(P, *D.Parent, Variable)
                  : Ref.Dimensions[0].Start || Ref.Dimensions[0].Length))
        continue;
      const Expr *Extent = declaredExtent(Variable, D.Function);
      if (!Extent)
        continue;
      if (IsBare)
        Ref.Dimensions.push_back({{}, {}, {}, false, Ref.Range.getEnd()});
      Ref.Dimensions[0].Length = {Ref.Base.Slot, Extent};
    }
}

} // namespace offloadcc
