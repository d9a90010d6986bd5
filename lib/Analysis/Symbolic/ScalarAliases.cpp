#include "offloadcc/Analysis/Symbolic/ScalarAliases.h"
#include "offloadcc/Analysis/Syntax/Uses.h"

using namespace clang;

namespace offloadcc {

bool ScalarAliases::isExposed(const VarDecl *Variable) const {
  return !Variable->getType().isConstQualified() &&
         mayBeAliased(P, Variable, Region.Function);
}

bool ScalarAliases::mayConflict(const VarDecl *Variable, Reach Which) {
  if (!isExposed(Variable))
    return false;
  if (!Accesses)
    Accesses = findAccesses(P, Region.Body);
  auto IsByName = [&](const Access &One) {
    const Origin *From = One.Where.From;
    return From && !One.ByNameInCallee &&
           (From->Object == Variable ||
            (From->Holder == Variable && From->isSingleObject()));
  };
  auto Named = llvm::find_if(Accesses->All, IsByName);
  if (!Accesses->Opaque.empty() || Named == Accesses->All.end())
    return true;
  bool IsWritten = collectUses(P, Region.Body).mayWrite(Variable);
  auto IsLeftOut = [&](const Access &Other) {
    return Which == OutsideArrays && Named->Where.From->Object &&
           llvm::any_of(Other.Where.Selectors, [&](const Selector &Part) {
             return Accesses->Table.varies(Part.Index);
           });
  };
  return llvm::any_of(Accesses->All, [&](const Access &Other) {
    return !IsByName(Other) && !IsLeftOut(Other) &&
           (IsWritten || Other.Writes) &&
           (Other.Where.From == Named->Where.From ||
            !aliasingIn(P, Region.Function).areApart(*Named, Other));
  });
}

} // namespace offloadcc
