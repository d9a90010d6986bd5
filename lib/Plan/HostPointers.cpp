#include "offloadcc/Plan/HostPointers.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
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

/// Whether the function of \p Where stores a device address in \p Array.
static bool holdsDeviceAddresses(const Program &P, const Construct &Where,
                                 const Expr *Array) {
  bool Found = false;
  forEachStatement(P, Where.Function->getBody(), [&](const Stmt *S) {
    const auto *Store = dyn_cast<BinaryOperator>(S);
    if (!Store || Store->getOpcode() != BO_Assign || !rootOf(Array) ||
        !rootOf(Store->getLHS()) ||
        !isSameExpression(rootOf(Store->getLHS()), rootOf(Array)))
      return;
    for (const auto &[Call, Callee] : collectUses(P, Store->getRHS()).Calls)
      Found |= Callee && Callee->isExternC() &&
               llvm::is_contained(
                   {"acc_malloc", "acc_deviceptr", "acc_copyin", "acc_create"},
                   Callee->getNameAsString());
  });
  return Found;
}

/// Whether a clause may list what the elements of \p Array point at.
static bool innerPointersAreListed(const Program &P, const Construct &Where,
                                   const Expr *Array, QualType Element) {
  if (const IdentifierInfo &Attach = P.Context.Idents.get("acc_attach");
      llvm::any_of(P.Context.getTranslationUnitDecl()->lookup(&Attach),
                   [](const Decl *D) { return D->isUsed(); }))
    return true;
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
  // Another OpenACC region's mappings are gone, whatever array they were of.
  return llvm::any_of(P.Constructs, [&](const Construct &D) {
    bool IsOver =
        D.isCompute() && !D.isLEO() && &D != &Where &&
        !(Where.Body &&
          llvm::is_contained(collectUses(P, Where.Body).Constructs, &D));
    return !IsOver && llvm::any_of(listingsOf(D), ListsInner);
  });
}

bool copiesHostPointers(const Program &P, const Construct &Where,
                        const Expr *Array, QualType Element) {
  return (isDataPointer(Element) || findPointerMember(P, Element)) &&
         !P.Opts.Managed && !innerPointersAreListed(P, Where, Array, Element) &&
         !holdsDeviceAddresses(P, Where, Array);
}

} // namespace offloadcc
