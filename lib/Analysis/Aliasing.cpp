#include "Aliasing.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc {
namespace {

bool allocates(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return New->getNumPlacementArgs() == 0;
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() && Callee->isExternC() &&
         llvm::is_contained({"malloc", "calloc", "aligned_alloc", "acc_malloc"},
                            Callee->getName());
}

bool followsPointer(const Place &Where) {
  return llvm::any_of(Where.Selectors, [](const Selector &Part) {
    return Part.Kind == Selector::Follow;
  });
}

/// The last member on the way to the place, within one object.
const FieldDecl *lastField(const Place &Where) {
  for (const Selector &Part : llvm::reverse(Where.Selectors))
    if (Part.Kind != Selector::Element)
      return Part.Field;
  return nullptr;
}

bool isInUnion(const Place &Where) {
  return llvm::any_of(Where.Selectors, [](const Selector &Part) {
    return Part.Field && Part.Field->getParent()->isUnion();
  });
}

bool mayHold(const ASTContext &Context, QualType Outer, QualType Inner) {
  Outer = Context.getBaseElementType(Outer).getCanonicalType();
  Inner = Inner.getCanonicalType();
  if (const auto *Complex = Outer->getAs<ComplexType>();
      Complex && mayHold(Context, Complex->getElementType(), Inner))
    return true;
  if (Context.hasSameUnqualifiedType(Outer, Inner))
    return true;
  if (const RecordDecl *Record = Outer->getAsRecordDecl()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    return (Class && (!Class->hasDefinition() || Class->getNumBases() > 0)) ||
           llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
             return mayHold(Context, Field->getType(), Inner);
           });
  }
  if (!Outer->isScalarType() || Outer->isCharType() || Outer->isStdByteType())
    return true;
  if (Outer->isIntegralOrEnumerationType())
    return Inner->isIntegralOrEnumerationType() &&
           Context.getTypeSize(Outer) == Context.getTypeSize(Inner);
  return Outer->isPointerType() && Inner->isPointerType();
}

} // namespace

Aliasing::Aliasing(const Program &P, const FunctionDecl *Function)
    : P(P), Uses(collectUses(P, Function->getBody())) {
  auto Give = [&](const VarDecl *Pointer, const Expr *Source) {
    if (allocates(Source)) {
      Allocated.insert(Pointer);
      return;
    }
    if (!Source->isNullPointerConstant(P.Context,
                                       Expr::NPC_ValueDependentIsNull))
      Assigned.insert(Pointer);
    forEachStatement(P, Source, [&](const Stmt *S) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(S))
        Copied.insert(Use->getDecl()->getCanonicalDecl());
      else if (const auto *Member = dyn_cast<MemberExpr>(S))
        Copied.insert(Member->getMemberDecl());
    });
  };
  auto HoldsAddress = [](QualType Type) { return !Type->isArithmeticType(); };
  forEachStatement(P, Function->getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->getInit() &&
            HoldsAddress(Variable->getType()))
          Give(Variable, Variable->getInit());
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
      if (Binary->getOpcode() == BO_Assign && HoldsAddress(Binary->getType()))
        Give(variableOf(Binary->getLHS()), Binary->getRHS());
    }
  });
}

bool Aliasing::isReachable(const VarDecl *Scalar) const {
  return !Scalar->hasLocalStorage() || Uses.Escaped.contains(Scalar) ||
         Scalar->getType()->isReferenceType() || Copied.contains(Scalar);
}

bool Aliasing::typesDiffer(const Access &A, const Access &B) const {
  if (isInUnion(A.Where) || isInUnion(B.Where))
    return false;
  const FieldDecl *First = lastField(A.Where), *Second = lastField(B.Where);
  if (First && Second && First != Second &&
      First->getParent() == Second->getParent())
    return !First->isBitField() || !Second->isBitField();
  return !mayHold(P.Context, A.Type, B.Type) &&
         !mayHold(P.Context, B.Type, A.Type);
}

/// A parameter that still has the caller's value, or `this`.
bool Aliasing::isIncoming(const Origin &Pointer) const {
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Pointer.Holder);
  return isa_and_nonnull<CXXThisExpr>(Pointer.Written) ||
         (Parameter && !Uses.Changed.contains(Parameter));
}

bool Aliasing::isAllocated(const Origin &Pointer) const {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Pointer.Holder);
  return Variable && Uses.Locals.contains(Variable) &&
         Allocated.contains(Variable) && !Assigned.contains(Variable) &&
         !Uses.Escaped.contains(Variable);
}

bool Aliasing::excludes(const Origin &One, const Origin &Other) const {
  // A pointer that is made from a restricted one may still overlap it.
  if (One.Restricted)
    return Other.Restricted || Other.Object || isIncoming(Other) ||
           (One.Holder && Other.Holder && !Copied.contains(One.Holder));
  bool IsNew =
      isAllocated(One) || (One.Object && Uses.Locals.contains(One.Object));
  return (One.Object && Other.Object) ||
         (IsNew && (Other.Object || isAllocated(Other) || isIncoming(Other)));
}

bool Aliasing::areApart(const Access &A, const Access &B) const {
  if (typesDiffer(A, B))
    return true;
  const Origin *First = A.Where.From, *Second = B.Where.From;
  if (!First || !Second || First == Second)
    return false;
  auto Restricted = [](const Place &Where) {
    for (const Selector &Part : llvm::reverse(Where.Selectors))
      if (Part.Kind == Selector::Follow)
        return Part.Restricted;
    return false;
  };
  if (followsPointer(A.Where) || followsPointer(B.Where))
    return (Restricted(A.Where) && (Restricted(B.Where) || Second->Object)) ||
           (Restricted(B.Where) && First->Object);
  return excludes(*First, *Second) || excludes(*Second, *First);
}

} // namespace offloadcc
