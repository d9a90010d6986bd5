#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include "offloadcc/Analysis/Syntax/Uses.h"

using namespace clang;

namespace offloadcc {

PointerValues::PointerValues(const Program &P, ArrayRef<const Stmt *> Code) {
  auto Add = [&](const Expr *Operand) {
    if (Operand && Operand->IgnoreParenImpCasts()->getType()->isPointerType())
      Unfollowed.insert(Operand->IgnoreParenImpCasts());
  };
  for (const Stmt *Part : Code) {
    Used.push_back(&collectUses(P, Part));
    forEachStatement(P, Part, [&](const Stmt *S) {
      if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
        bool IsTest = Binary->isComparisonOp() || Binary->isLogicalOp() ||
                      (Binary->getOpcode() == BO_Sub &&
                       Binary->getRHS()->getType()->isPointerType());
        if (IsTest || Binary->getOpcode() == BO_Assign)
          Add(Binary->getLHS());
        if (IsTest)
          Add(Binary->getRHS());
      } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
        if (Unary->getOpcode() == UO_LNot)
          Add(Unary->getSubExpr());
      } else if (const auto *If = dyn_cast<IfStmt>(S)) {
        Add(If->getCond());
      } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
        Add(Choice->getCond());
      }
    });
  }
}

bool PointerValues::hasUse(const Expr *Pointer,
                           llvm::function_ref<bool(const Use &)> Wanted) const {
  const VarDecl *Variable = variableOf(Pointer);
  return llvm::any_of(Used, [&](const Uses *Part) {
    return llvm::any_of(
        Variable ? Part->Variables : Part->Members, [&](const Use &U) {
          return (Variable ? U.Variable == Variable
                           : isSameExpression(U.Where, Pointer)) &&
                 Wanted(U);
        });
  });
}

bool PointerValues::mayFollow(const Expr *Pointer) const {
  return hasUse(Pointer, [&](const Use &U) {
    return U.How != Effect::Unevaluated && !Unfollowed.contains(U.Where);
  });
}

bool PointerValues::mayRead(const Expr *Pointer) const {
  return mayFollow(Pointer) ||
         hasUse(Pointer, [](const Use &U) { return U.How == Effect::Read; });
}

bool PointerValues::mayAssign(const Expr *Pointer) const {
  return hasUse(Pointer, [](const Use &U) { return U.mayWrite(); });
}

bool PointerValues::names(const Expr *Pointer) const {
  return hasUse(Pointer,
                [](const Use &U) { return U.How != Effect::Unevaluated; });
}

bool goesPastFirst(const Program &P, const Stmt *Code, const Expr *Pointer) {
  auto IsOffset = [&](const Expr *Base, const Expr *Index) {
    bool IsNonZero = true;
    return isSameExpression(Base, Pointer) &&
           (Index->isValueDependent() ||
            !Index->EvaluateAsBooleanCondition(IsNonZero, P.Context) ||
            IsNonZero);
  };
  return Code && llvm::any_of(statementsIn(P, Code), [&](const Stmt *S) {
           if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
             return IsOffset(Element->getBase(), Element->getIdx());
           const auto *Sum = dyn_cast<BinaryOperator>(S);
           return Sum && Sum->getOpcode() == BO_Add &&
                  IsOffset(Sum->getLHS(), Sum->getRHS());
         });
}

bool lacksLength(const Program &P, const Listing &Item) {
  const Expr *Pointer = Item.base();
  return Item.By->allocates() && Item.Ref->Dimensions.empty() &&
         !Item.By->With.Length && Item.isPlain() &&
         isDataPointer(Pointer->getType()) && !isa<CXXThisExpr>(Pointer) &&
         !Pointer->getType()->getPointeeType()->isIncompleteType() &&
         goesPastFirst(P, Item.In->Body, Pointer);
}

bool listsPointerValue(const Program &P, const Listing &Item) {
  const Expr *Pointer = Item.base();
  const Construct &D = *Item.In;
  if (D.isLEO() || !D.Body || !Item.Ref->Dimensions.empty() ||
      !isDataPointer(Pointer->getType()) ||
      !(Item.By->allocates() || Item.By->Kind == ClauseKind::Present))
    return false;
  const Uses &Inside = collectUses(P, D.Body);
  // A callee can name a member, or a global, for itself.
  const VarDecl *Variable = variableOf(Pointer);
  bool MayBeFollowed = Inside.hasOpaqueCall() && !(D.isCompute() && Variable &&
                                                   Variable->hasLocalStorage());
  bool IsNamed = false;
  for (const Construct *Region :
       D.isCompute() ? std::vector{&D} : Inside.Constructs) {
    if (!Region->isCompute())
      continue;
    PointerValues Values(P, Region->Body);
    bool Follows = Values.mayFollow(Pointer);
    if (!Follows && Values.mayAssign(Pointer))
      return true;
    MayBeFollowed |= Follows;
    IsNamed |= Values.names(Pointer);
  }
  return IsNamed && !MayBeFollowed;
}

} // namespace offloadcc
