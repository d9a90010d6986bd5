#include "offloadcc/Plan/HostPointers.h"
#include "offloadcc/Analysis/Syntax/ArrayFlow.h"
#include "offloadcc/Analysis/Syntax/DataRoutines.h"
#include "offloadcc/Directive/Listings.h"

using namespace clang;

namespace offloadcc {

const FieldDecl *findPointerMember(const Program &P, QualType Type) {
  const FieldDecl *Found = nullptr;
  forEachSubobject(Type, [&](const Subobject &Part) {
    if (Part.Field && isDataPointer(P.Context.getBaseElementType(Part.Type))) {
      Found = Part.Field;
      return Walk::Stop;
    }
    // An error for a base would stop builds that run rightly on the CPU device.
    return Part.Base &&
                   (!P.Opts.LintOnly ||
                    Part.Parent->Type->getAsRecordDecl()->isInStdNamespace())
               ? Walk::Skip
               : Walk::Enter;
  });
  return Found;
}

/// Whether what \p Outer maps may still be on the device when \p Inner runs.
static bool mayOutlast(const Program &P, const Construct &Outer,
                       const Construct &Inner) {
  if (&Outer == &Inner || Outer.isLEO() || !Outer.Body)
    return true;
  const Uses &Inside = collectUses(P, Outer.Body);
  return llvm::is_contained(Inside.Constructs, &Inner) ||
         (!Outer.isCompute() && Inside.hasOpaqueCall());
}

/// Whether the types in \p Address, such as `&s->p`, let it lead into an \p
/// Element.
static bool mayPointInto(const Program &P, const Expr *Address,
                         QualType Element) {
  return llvm::any_of(
      statementsIn(P, Address->IgnoreParenCasts()), [&](const Stmt *S) {
        const auto *E = dyn_cast<Expr>(S);
        if (!E || !isDataPointer(E->getType()))
          return false;
        QualType Target = E->getType()->getPointeeType();
        return Target->isVoidType() || Target->isVoidPointerType() ||
               hasSubobject(Element, [&](const Subobject &Part) {
                 return P.Context.hasSimilarType(Part.Type, Target);
               });
      });
}

/// Whether the program may put device addresses in \p Array itself.
static bool holdsDeviceAddresses(const Program &P, const Construct &Where,
                                 const Expr *Array, QualType Element) {
  if (const VarDecl *Variable = variableOf(Array);
      Variable && llvm::any_of(collectUses(P, Variable->getInit()).Calls,
                               [](const CallSite &Call) {
                                 return dataRoutineOf(Call.second);
                               }))
    return true;
  return llvm::any_of(holdersOfDeviceAddresses(P), [&](const ArrayName &Part) {
    return mayPointInto(P, Part.Written, Element) &&
           mayLieIn(P, Part, {Array, Where.Function});
  });
}

/// Whether a clause may list what the elements of \p Array point at.
static bool innerPointersAreListed(const Program &P, const Construct &Where,
                                   const Expr *Array, QualType Element) {
  auto ListsInner = [&](const Listing &Item) {
    const Expr *Part = Item.base();
    if (!isDataPointer(Part->getType()))
      return Item.Ref->Dimensions.size() > 1 && isSameExpression(Part, Array);
    const auto *Member = dyn_cast<MemberExpr>(Part);
    const FieldDecl *Held = findPointerMember(P, Element);
    const DeclContext *Owner =
        Member ? Member->getMemberDecl()->getDeclContext() : nullptr;
    return (Item.Ref->Dimensions.size() > 1 &&
            P.Context.hasSameUnqualifiedType(Part->getType()->getPointeeType(),
                                             Element)) ||
           (isa<ArraySubscriptExpr>(Part) &&
            P.Context.hasSameUnqualifiedType(Part->getType(), Element)) ||
           (Owner && Held &&
            (Owner == Held->getParent() ||
             Owner == Element->getAsRecordDecl()));
  };
  return llvm::any_of(P.Constructs, [&](const Construct &D) {
    return llvm::any_of(listingsOf(D), [&](const Listing &Item) {
      return ListsInner(Item) &&
             (mayOutlast(P, D, Where) || mayOutlast(P, Where, D)) &&
             mayLieIn(P, {Item.base(), D.Function}, {Array, Where.Function});
    });
  });
}

bool copiesHostPointers(const Program &P, const Construct &Where,
                        const Expr *Array, QualType Element) {
  return (isDataPointer(Element) || findPointerMember(P, Element)) &&
         !P.Opts.Managed && !innerPointersAreListed(P, Where, Array, Element) &&
         !holdsDeviceAddresses(P, Where, Array, Element);
}

} // namespace offloadcc
