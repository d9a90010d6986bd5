#include "offloadcc/Analysis/Symbolic/Aliasing.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc {
namespace {

bool allocates(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return New->getNumPlacementArgs() == 0 &&
           New->getOperatorNew()->isReplaceableGlobalAllocationFunction();
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && libraryFunctionOf(*Callee) == LibraryFunction::Allocator;
}

/// The last member on the way to the place, within one object.
const FieldDecl *lastField(const Place &Where) {
  for (const Selector &Part : llvm::reverse(Where.Selectors))
    if (Part.Kind != Selector::Element)
      return Part.Field;
  return nullptr;
}

bool hasMayAlias(QualType Type) {
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (Alias->getDecl()->hasAttr<MayAliasAttr>())
      return true;
  const TagDecl *Tag = Type->getAsTagDecl();
  return Tag && Tag->hasAttr<MayAliasAttr>();
}

/// Whether the access is through a type that may overlap any other.
bool mayAliasAnything(const Access &One) {
  const auto *Member = dyn_cast_or_null<MemberExpr>(
      One.Lvalue ? One.Lvalue->IgnoreParens() : nullptr);
  for (; Member;
       Member = dyn_cast<MemberExpr>(Member->getBase()->IgnoreParens())) {
    QualType Holder = Member->getBase()->getType();
    if (hasMayAlias(Member->isArrow() ? Holder->getPointeeType() : Holder))
      return true;
  }
  return hasMayAlias(One.Type) ||
         llvm::any_of(One.Where.Selectors, [](const Selector &Part) {
           return Part.Field &&
                  (Part.Field->getParent()->isUnion() ||
                   Part.Field->getParent()->hasAttr<MayAliasAttr>());
         });
}

/// Whether an access of type \p Inner may be to a part of an \p Outer.
bool mayHold(const ASTContext &Context, QualType Outer, QualType Inner) {
  return hasSubobject(Outer, [&](const Subobject &Part) {
    QualType Held = Part.Type;
    if (Context.hasSameUnqualifiedType(Held, Inner))
      return true;
    if (const auto *Complex = Held->getAs<ComplexType>())
      return mayHold(Context, Complex->getElementType(), Inner);
    if (Held->isRecordType() || Held->isArrayType())
      return Held->isIncompleteType();
    if (Held->isPointerType() || Held->isReferenceType())
      return Inner->isPointerType();
    if (Held->isRealFloatingType())
      return false;
    if (!Held->isIntegralOrEnumerationType() || Held->isCharType() ||
        Held->isStdByteType())
      return true;
    return Inner->isIntegralOrEnumerationType() &&
           Context.getTypeSize(Held) == Context.getTypeSize(Inner);
  });
}

Aliasing findAliasing(const Program &P, const FunctionDecl *Function) {
  return {P, Function};
}

} // namespace

Aliasing::Aliasing(const Program &P, const FunctionDecl *Function)
    : P(P), Function(Function), Whole(*usesOfFunction(P, Function)) {
  for (const Use &U : Whole.Variables)
    if (U.OnTarget == Effect::Escape || U.takesAddress())
      Copied.insert(U.Variable);
  auto Give = [&](const VarDecl *Pointer, const Expr *Source) {
    if (!Pointer || !Pointer->getType()->isPointerType())
      return;
    if (allocates(Source))
      Allocated.insert(Pointer);
    else if (!Source->isNullPointerConstant(P.Context,
                                            Expr::NPC_ValueDependentIsNull))
      Assigned.insert(Pointer);
  };
  for (const VarDecl *Variable : Whole.Locals)
    if (Variable->getInit())
      Give(Variable, Variable->getInit());
  llvm::DenseSet<const Expr *> Given;
  forEachStatement(P, Function->getBody(), [&](const Stmt *S) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        Binary && Binary->getOpcode() == BO_Assign) {
      Give(variableOf(Binary->getLHS()), Binary->getRHS());
      Given.insert(Binary->getLHS()->IgnoreParens());
    }
  });
  for (const Use &U : Whole.Variables)
    if (U.mayWrite() && !Given.contains(U.Where))
      Assigned.insert(U.Variable);
}

bool Aliasing::mayWriteThroughPointer(const VarDecl *Scalar) const {
  return (Scalar->getType()->isReferenceType() ||
          !isReadOnly(Scalar->getType())) &&
         mayBeAliased(P, Scalar, Function);
}

bool Aliasing::typesDiffer(const Access &A, const Access &B) const {
  if (!P.StrictAliasing || mayAliasAnything(A) || mayAliasAnything(B))
    return false;
  const FieldDecl *First = lastField(A.Where), *Second = lastField(B.Where);
  if (First && Second && First != Second &&
      First->getParent() == Second->getParent())
    return !First->isBitField() || !Second->isBitField();
  // A scalar variable is no member of anything.
  auto IsVariable = [](const Place &Where) {
    return Where.scalarVariable() && Where.From->Object;
  };
  if ((First && IsVariable(B.Where)) || (Second && IsVariable(A.Where)))
    return true;
  return !mayHold(P.Context, A.Type, B.Type) &&
         !mayHold(P.Context, B.Type, A.Type);
}

/// Whether \p Where is in a variable that no pointer of unknown value leads to.
bool Aliasing::isUnreachable(const Place &Where) const {
  const Origin *From = Where.From;
  return From && From->Object && !From->Lost && !Where.followsPointer() &&
         !mayBeAliased(P, From->Object, Function);
}

/// A parameter that still has the caller's value, or `this`.
bool Aliasing::isIncoming(const Origin &Pointer) const {
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Pointer.Holder);
  return isa_and_nonnull<CXXThisExpr>(Pointer.Written) ||
         (Parameter && Parameter->getDeclContext() == Function &&
          (Pointer.isSingleObject() ||
           (!Parameter->getType()->isReferenceType() &&
            !Whole.Changed.contains(Parameter))));
}

bool Aliasing::isAllocated(const Origin &Pointer) const {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Pointer.Holder);
  return Variable && Whole.Locals.contains(Variable) &&
         Allocated.contains(Variable) && !Assigned.contains(Variable);
}

bool Aliasing::excludes(const Origin &One, const Origin &Other) const {
  if (One.Object && Other.Object)
    return llvm::none_of(std::array{One.Object, Other.Object},
                         [](const VarDecl *Variable) {
                           Variable = Variable->getMostRecentDecl();
                           return Variable->hasAttr<AliasAttr>() ||
                                  Variable->hasAttr<AsmLabelAttr>();
                         });
  if (isAllocated(One) || (One.Object && Whole.Locals.contains(One.Object)))
    if (Other.Object || isAllocated(Other) || isIncoming(Other))
      return true;
  if (!One.Restricted)
    return false;
  // `s->p` and `t->p` may be one pointer, and so may two elements of a table.
  if (Other.Restricted)
    return One.Holder && Other.Holder && One.Holder != Other.Holder;
  // A pointer that is made from a restricted one may still overlap it. The
  // caller can have made one only if the restricted one is older than the call.
  const auto *Variable = dyn_cast_or_null<VarDecl>(One.Holder);
  bool IsOurs = Variable && Variable->hasLocalStorage() &&
                Variable->getDeclContext() == Function &&
                !Variable->getType()->isReferenceType();
  return Other.Object ||
         (IsOurs &&
          (isIncoming(Other) || (Other.Holder && !Copied.contains(Variable))));
}

bool Aliasing::originsDiffer(const Origin &One, const Origin &Other) const {
  return excludes(One, Other) || excludes(Other, One);
}

bool Aliasing::areApart(const Access &A, const Access &B) const {
  const Origin *First = A.Where.From, *Second = B.Where.From;
  if (First != Second && (isUnreachable(A.Where) || isUnreachable(B.Where)))
    return true;
  if (First && Second && First != Second) {
    auto Restricted = [](const Place &Where) {
      for (const Selector &Part : llvm::reverse(Where.Selectors))
        if (Part.Kind == Selector::Follow)
          return Part.Restricted;
      return false;
    };
    bool FollowsA = A.Where.followsPointer(),
         FollowsB = B.Where.followsPointer();
    if (FollowsA && FollowsB ? Restricted(A.Where) && Restricted(B.Where) &&
                                   originsDiffer(*First, *Second)
        : FollowsA           ? Restricted(A.Where) && Second->Object
        : FollowsB           ? Restricted(B.Where) && First->Object
                             : originsDiffer(*First, *Second))
      return true;
  }
  return typesDiffer(A, B);
}

bool Aliasing::areApart(const VarDecl *A, const VarDecl *B) const {
  auto OriginOf = [](const VarDecl *Variable) -> Origin {
    QualType Type = Variable->getType();
    if (Type->isPointerType() || Type->isReferenceType())
      return {.Holder = Variable,
              .Restricted =
                  Type->isPointerType() && Type.isRestrictQualified()};
    return {.Object = Variable};
  };
  return originsDiffer(OriginOf(A), OriginOf(B));
}

const Aliasing &aliasingIn(const Program &P, const FunctionDecl *Function) {
  return P.remember<findAliasing>(Function);
}

} // namespace offloadcc
