#include "DeclaredExtent.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Directive/Listings.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Whether \p Extent means all through \p Function what it did on entry.
bool keepsItsValue(const Program &P, const Expr *Extent,
                   const FunctionDecl *Function) {
  const Uses &Used = collectUses(P, Extent);
  const Uses &Body = collectUses(P, Function->getBody());
  return !Used.ReadsMemory && !Used.HasUnknownCode && Used.Members.empty() &&
         (Used.Calls.empty() || Extent->isEvaluatable(P.Context)) &&
         llvm::all_of(statementsIn(P, Extent), [&](const Stmt *Part) {
           const auto *Name = dyn_cast<DeclRefExpr>(Part);
           if (!Name)
             return !assignedBy(Part);
           const VarDecl *Variable = variableOf(Name);
           bool IsHidden =
               llvm::any_of(Function->decls(), [&](const Decl *Local) {
                 const auto *Other = dyn_cast<NamedDecl>(Local);
                 return Other && Other != Variable &&
                        Other->getDeclName() == Name->getDecl()->getDeclName();
               });
           return !IsHidden &&
                  (!Variable || Variable->getType().isConstQualified() ||
                   (isa<ParmVarDecl>(Variable) &&
                    !Variable->getType()->isReferenceType() &&
                    !Body.mayWrite(Variable)));
         });
}

const Expr *declaredExtent(const Program &P, const VarDecl *Variable,
                           const FunctionDecl *Function) {
  if (!isa_and_nonnull<ParmVarDecl>(Variable) ||
      Variable->getDeclContext() != Function || !Variable->getTypeSourceInfo())
    return nullptr;
  auto Array =
      Variable->getTypeSourceInfo()->getTypeLoc().getAsAdjusted<ArrayTypeLoc>();
  const Expr *Extent = Array ? Array.getSizeExpr() : nullptr;
  return Extent && keepsItsValue(P, Extent, Function) &&
                 !collectUses(P, Function->getBody()).mayWrite(Variable)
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
      const Expr *Extent = declaredExtent(P, Variable, D.Function);
      if (!Extent)
        continue;
      if (IsBare)
        Ref.Dimensions.push_back({{}, {}, {}, false, Ref.Range.getEnd()});
      Ref.Dimensions[0].Length = {Ref.Base.Slot, Extent};
    }
}

} // namespace offloadcc
