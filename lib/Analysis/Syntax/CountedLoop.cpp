#include "offloadcc/Analysis/Syntax/CountedLoop.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc {
namespace {

/// A built-in or overloaded operator. Right is null for a unary one.
struct Operation {
  OverloadedOperatorKind Operator = OO_None;
  const Expr *Left = nullptr, *Right = nullptr;
};

Operation operationOf(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  if (!E)
    return {};
  E = E->IgnoreImplicit()->IgnoreParenImpCasts();
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return {BinaryOperator::getOverloadedOperator(Binary->getOpcode()),
            Binary->getLHS(), Binary->getRHS()};
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return {UnaryOperator::getOverloadedOperator(Unary->getOpcode()),
            Unary->getSubExpr()};
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return {BinaryOperator::getOverloadedOperator(Rewritten->getOperator()),
            Rewritten->getLHS(), Rewritten->getRHS()};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    return {Call->getOperator(), Call->getArg(0),
            Call->isInfixBinaryOp() ? Call->getArg(1) : nullptr};
  return {};
}

/// Whether the runtime's 64-bit counts can stand for values of \p Type.
bool isOrdinaryInteger(QualType Type) {
  return Type->isIntegerType() && !Type->isBooleanType() &&
         !Type->isBitIntType() &&
         !Type->isSpecificBuiltinType(BuiltinType::Int128) &&
         !Type->isSpecificBuiltinType(BuiltinType::UInt128);
}

bool canCount(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return isOrdinaryInteger(Type) || Type->isPointerType();
  return llvm::any_of(Class->methods(), [](const CXXMethodDecl *Method) {
    return Method->getOverloadedOperator() == OO_PlusEqual;
  });
}

bool matchStart(CountedLoop &Loop) {
  if (const auto *Declaration =
          dyn_cast_or_null<DeclStmt>(Loop.For->getInit())) {
    if (!Declaration->isSingleDecl())
      return false;
    Loop.Index = dyn_cast<VarDecl>(Declaration->getSingleDecl());
    Loop.First = Loop.Index ? Loop.Index->getInit() : nullptr;
    if (const auto *List = dyn_cast_or_null<InitListExpr>(Loop.First))
      Loop.First = List->getNumInits() == 1 ? List->getInit(0) : nullptr;
  } else if (Operation Start = operationOf(Loop.For->getInit());
             Start.Operator == OO_Equal) {
    Loop.Index = variableOf(Start.Left);
    Loop.First = Start.Right;
  }
  return Loop.Index && Loop.First &&
         canCount(Loop.Index->getType().getNonReferenceType());
}

bool matchTest(CountedLoop &Loop) {
  Operation Test = operationOf(Loop.For->getCond());
  if (!llvm::is_contained(
          {OO_Less, OO_LessEqual, OO_Greater, OO_GreaterEqual, OO_ExclaimEqual},
          Test.Operator))
    return false;
  Loop.Comparison = BinaryOperator::getOverloadedOpcode(Test.Operator);
  if (variableOf(Test.Left) != Loop.Index) {
    std::swap(Test.Left, Test.Right);
    Loop.Comparison = BinaryOperator::reverseComparisonOp(Loop.Comparison);
  }
  Loop.Bound = Test.Right;
  QualType Compared = Loop.Bound->getType();
  return variableOf(Test.Left) == Loop.Index &&
         (!Compared->isIntegerType() || isOrdinaryInteger(Compared)) &&
         !mentionsVariable(Loop.Bound, Loop.Index);
}

bool matchStep(CountedLoop &Loop) {
  Operation Step = operationOf(Loop.For->getInc());
  if (variableOf(Step.Left) != Loop.Index)
    return false;
  if (Step.Operator == OO_Equal) {
    Step = operationOf(Step.Right);
    if (Step.Operator == OO_Plus && variableOf(Step.Right) == Loop.Index)
      std::swap(Step.Left, Step.Right);
    if (!Step.Right || variableOf(Step.Left) != Loop.Index)
      return false;
  }
  Loop.Step = Step.Right;
  Loop.Subtracts = llvm::is_contained({OO_MinusMinus, OO_MinusEqual, OO_Minus},
                                      Step.Operator);
  if (!Loop.Subtracts &&
      !llvm::is_contained({OO_PlusPlus, OO_PlusEqual, OO_Plus}, Step.Operator))
    return false;
  return !Loop.Step || (Loop.Step->getType()->isIntegerType() &&
                        !mentionsVariable(Loop.Step, Loop.Index));
}

} // namespace

std::optional<CountedLoop> matchCountedLoop(const Stmt *S) {
  CountedLoop Loop{};
  Loop.For = dyn_cast_or_null<ForStmt>(S);
  if (Loop.For && matchStart(Loop) && matchTest(Loop) && matchStep(Loop))
    return Loop;
  return std::nullopt;
}

bool isMiscountedWhenCollapsed(const ASTContext &Context,
                               const CountedLoop &Loop) {
  QualType Counter = Loop.Index->getType(), Bound = Loop.Bound->getType();
  return Counter->isUnsignedIntegerType() && Bound->isIntegerType() &&
         !Loop.First->isValueDependent() &&
         Context.getTypeSize(Bound) > Context.getTypeSize(Counter) &&
         Loop.First->isIntegerConstantExpr(Context);
}

bool indexMayWrap(const ASTContext &Context, const CountedLoop &Loop) {
  QualType Type = objectType(Loop.Index), Compared = Loop.Bound->getType();
  if (!Type->isIntegerType())
    return false;
  if (!Compared->isIntegerType())
    return true;
  Expr::EvalResult Step;
  bool IsConstant = Loop.Step && !Loop.Step->isValueDependent() &&
                    Loop.Step->EvaluateAsInt(Step, Context);
  bool Rises = Loop.Comparison == BO_LT || Loop.Comparison == BO_LE;
  bool StepsToBound = (!Loop.Step || (IsConstant && Step.Val.getInt() == 1)) &&
                      Loop.Comparison != BO_NE && Rises != Loop.Subtracts;
  if (Type->isSignedIntegerType() && Context.getIntWidth(Type) >= 32 &&
      !Context.getLangOpts().isSignedOverflowDefined() &&
      (!Loop.Step || IsConstant ||
       Context.hasSameUnqualifiedType(Loop.Step->getType(), Type)))
    return Compared->isUnsignedIntegerType() && !(StepsToBound && Rises);
  return !StepsToBound || !Context.hasSameUnqualifiedType(Type, Compared) ||
         Loop.Comparison == BO_LE || Loop.Comparison == BO_GE;
}

} // namespace offloadcc
