#include "offloadcc/Analysis/Syntax/Accumulation.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc {
namespace {

using Operator = ReductionOperator;

const Expr *bare(const Expr *E) {
  for (const Expr *Before = nullptr; E != Before;) {
    Before = E;
    E = E->IgnoreImplicit()->IgnoreParens();
  }
  return E;
}

const Stmt *withoutBraces(const Stmt *S) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
  return Block && Block->size() == 1 ? withoutBraces(Block->body_front()) : S;
}

std::optional<Operator> operatorOf(BinaryOperatorKind Kind) {
  switch (Kind) {
  case BO_Add:
  case BO_Sub:
    return Operator::Add;
  case BO_Mul:
    return Operator::Multiply;
  case BO_And:
    return Operator::BitAnd;
  case BO_Or:
    return Operator::BitOr;
  case BO_Xor:
    return Operator::BitXor;
  case BO_LAnd:
    return Operator::And;
  case BO_LOr:
    return Operator::Or;
  default:
    return std::nullopt;
  }
}

/// One operation on two operands.
struct Step {
  Operator Folds;
  const Expr *Left, *Right;
  /// The type that a maximum or a minimum compares in, and the one that it
  /// gives. Null for the other operators.
  QualType Compared = {}, Result = {};
  /// It gives Left whenever the two are equal or one is a NaN.
  bool PrefersLeft = false;
  bool SkipsNaN = false, Subtracts = false;
};

/// `A > B ? IfTrue : IfFalse`, where the results are the two compared. IfFalse
/// is the left operand.
std::optional<Step> matchSelection(const Expr *Condition, const Expr *IfTrue,
                                   const Expr *IfFalse, QualType Result) {
  const auto *Test = dyn_cast<BinaryOperator>(bare(Condition));
  if (!Test || !Test->isRelationalOp())
    return std::nullopt;
  const Expr *Larger = Test->getLHS(), *Smaller = Test->getRHS();
  if (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE)
    std::swap(Larger, Smaller);
  bool IsMax =
      isSameExpression(Larger, IfTrue) && isSameExpression(Smaller, IfFalse);
  if (!IsMax &&
      !(isSameExpression(Smaller, IfTrue) && isSameExpression(Larger, IfFalse)))
    return std::nullopt;
  return Step{IsMax ? Operator::Max : Operator::Min,
              IfFalse,
              IfTrue,
              Larger->getType(),
              Result,
              Test->getOpcode() == BO_LT || Test->getOpcode() == BO_GT};
}

std::optional<Step> matchSelection(const Expr *E) {
  const auto *Choice = dyn_cast<ConditionalOperator>(bare(E));
  return Choice ? matchSelection(Choice->getCond(), Choice->getTrueExpr(),
                                 Choice->getFalseExpr(), Choice->getType())
                : std::nullopt;
}

/// A call to the user's own `max`: `{ return a > b ? a : b; }`.
std::optional<Step> matchOwnExtreme(const Program &P, const CallExpr &Call) {
  const FunctionDecl *Callee =
      definitionCalled(P, {&Call, Call.getDirectCallee()});
  if (!Callee || isa<CXXMethodDecl>(Callee) || Callee->getNumParams() != 2)
    return std::nullopt;
  const auto *Return = dyn_cast<ReturnStmt>(withoutBraces(Callee->getBody()));
  std::optional<Step> Found = Return && Return->getRetValue()
                                  ? matchSelection(Return->getRetValue())
                                  : std::nullopt;
  if (!Found)
    return std::nullopt;
  for (const Expr **Side : {&Found->Left, &Found->Right}) {
    const auto *Formal = dyn_cast_or_null<ParmVarDecl>(variableOf(*Side));
    if (!Formal ||
        !P.Context.hasSameUnqualifiedType(objectType(Formal), Found->Compared))
      return std::nullopt;
    *Side = Call.getArg(Formal->getFunctionScopeIndex());
  }
  Found->Result = Call.getType();
  return Found->Left == Found->Right ? std::nullopt : Found;
}

std::optional<Step> matchCall(const Program &P, const CallExpr &Call) {
  using enum LibraryFunction;
  if (!Call.getDirectCallee() || Call.getNumArgs() != 2)
    return std::nullopt;
  std::optional<LibraryFunction> Known =
      libraryFunctionOf(*Call.getDirectCallee());
  bool IsMax = Known == Greater || Known == GreaterNumber;
  if (!IsMax && Known != Lesser && Known != LesserNumber)
    return matchOwnExtreme(P, Call);
  bool SkipsNaN = Known == GreaterNumber || Known == LesserNumber;
  return Step{IsMax ? Operator::Max : Operator::Min,
              Call.getArg(0),
              Call.getArg(1),
              Call.getType(),
              Call.getType(),
              /*PrefersLeft=*/!SkipsNaN,
              SkipsNaN};
}

std::optional<Step> matchStep(const Program &P, const Expr *E) {
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return matchCall(P, *Call);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary)
    return matchSelection(E);
  std::optional<Operator> Folds = operatorOf(Binary->getOpcode());
  if (!Folds)
    return std::nullopt;
  return Step{.Folds = *Folds,
              .Left = Binary->getLHS(),
              .Right = Binary->getRHS(),
              .Subtracts = Binary->getOpcode() == BO_Sub};
}

class Matcher {
public:
  Matcher(const Program &P, const VarDecl *Variable)
      : P(P), Context(P.Context), Type(objectType(Variable)),
        Found{Variable, Operator::Add, {}} {}

  /// Finds the variable once in a tree of one operator, and gathers the rest.
  bool fold(const Expr *E) {
    E = bare(E);
    if (variableOf(E) == Found.Variable)
      return !Found.Operands.empty();
    std::optional<Step> Here = matchStep(P, E);
    return Here && add(*Here);
  }

  bool add(Step Here) {
    bool IsOnLeft = mentionsVariable(Here.Left, Found.Variable);
    if (!IsOnLeft)
      std::swap(Here.Left, Here.Right);
    if ((Here.Subtracts && !IsOnLeft) ||
        mentionsVariable(Here.Right, Found.Variable) ||
        (!Found.Operands.empty() && Found.Operator != Here.Folds) ||
        !keepsItsType(Here))
      return false;
    if (!Found.Operands.empty() && Found.SkipsNaN != skipsNaN(Here))
      Found.Freedom = Regrouping::Never;
    Found.Operator = Here.Folds;
    Found.SkipsNaN = skipsNaN(Here);
    Found.Operands.push_back(Here.Right);
    Found.Freedom = std::max(Found.Freedom, freedomOf(Here, IsOnLeft));
    return fold(Here.Left);
  }

  const Accumulation &result() const { return Found; }

private:
  bool skipsNaN(const Step &Here) const {
    return Here.SkipsNaN && Type->isRealFloatingType() &&
           !Context.getLangOpts().NoHonorNaNs;
  }

  /// Whether each value of \p From is one of \p To.
  bool fits(QualType From, QualType To) const {
    if (From->isRealFloatingType() && To->isRealFloatingType())
      return Context.getFloatingTypeOrder(From, To) <= 0;
    if (!From->isIntegerType())
      return false;
    unsigned Width = Context.getIntWidth(From);
    if (To->isRealFloatingType())
      return Width <= llvm::APFloat::semanticsPrecision(
                          Context.getFloatTypeSemantics(To));
    bool IsSigned = From->isSignedIntegerOrEnumerationType();
    return To->isIntegerType() &&
           (IsSigned == To->isSignedIntegerOrEnumerationType()
                ? Width <= Context.getIntWidth(To)
                : !IsSigned && Width < Context.getIntWidth(To));
  }

  /// Whether converting to the variable's type at each step leaves the order of
  /// the steps free.
  bool keepsItsType(const Step &Here) const {
    QualType From = bare(Here.Right)->getType();
    bool IsLogical = Here.Folds == Operator::And || Here.Folds == Operator::Or;
    // These may skip the operand, or evaluate it twice.
    if ((IsLogical || !Here.Compared.isNull()) &&
        Here.Right->HasSideEffects(Context, /*IncludePossibleEffects=*/false))
      return false;
    if (!Here.Compared.isNull())
      return fits(Type, Here.Compared) && fits(Type, Here.Result) &&
             (Type->isRealFloatingType() || fits(From, Type) ||
              fits(Here.Compared, Type));
    if (IsLogical)
      return true;
    if (Type->isBooleanType())
      return Here.Folds == Operator::BitOr || Here.Folds == Operator::BitAnd ||
             (From->isBooleanType() && !Here.Subtracts);
    return Type->isIntegerType()
               ? From->isIntegerType()
               : Type->isAnyComplexType() || !From->isAnyComplexType();
  }

  /// Whether \p E is never `-0.0`.
  bool hasNoNegativeZero(const Expr *E) const {
    E = bare(E);
    const auto *Call = dyn_cast<CallExpr>(E);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return E->getType()->isIntegerType() ||
           (Callee &&
            libraryFunctionOf(*Callee) == LibraryFunction::Arithmetic &&
            llvm::is_contained({Builtin::BIfabs, Builtin::BIfabsf},
                               Callee->getBuiltinID())) ||
           (Callee && Callee->isInStdNamespace() && Callee->getIdentifier() &&
            llvm::is_contained({"abs", "fabs"}, Callee->getName()));
  }

  Regrouping freedomOf(const Step &Here, bool IsOnLeft) const {
    const Uses &Operand = collectUses(P, Here.Right);
    // Other threads would go on to evaluate what the first failure guards.
    if (Here.Folds == Operator::And || Here.Folds == Operator::Or)
      return Type->isBooleanType() && (!IsOnLeft || (!Operand.ReadsMemory &&
                                                     !Operand.hasOpaqueCall() &&
                                                     !mayDivide(Here.Right)))
                 ? Regrouping::InAnyOrder
                 : Regrouping::Never;
    if (Here.Compared.isNull())
      return Regrouping::InAnyOrder;
    if (Operand.WritesMemory)
      return Regrouping::Never;
    const LangOptions &Language = Context.getLangOpts();
    if (!Type->isRealFloatingType() || Here.SkipsNaN || Language.NoHonorNaNs ||
        bare(Here.Right)->getType()->isIntegerType())
      return Regrouping::InAnyOrder;
    // `m = m > x ? m : x` takes a NaN, and forgets all that came before it.
    if (!IsOnLeft || !Here.PrefersLeft)
      return Regrouping::Never;
    return Language.NoSignedZero || hasNoNegativeZero(Here.Right)
               ? Regrouping::InAnyOrder
               : Regrouping::InOrder;
  }

  bool mayDivide(const Expr *E) const {
    return llvm::any_of(statementsIn(P, E), [&](const Stmt *S) {
      const auto *Binary = dyn_cast<BinaryOperator>(S);
      return isa<CallExpr>(S) ||
             (Binary && Binary->getType()->isIntegerType() &&
              (Binary->getOpcode() == BO_Div ||
               Binary->getOpcode() == BO_Rem) &&
              !Binary->getRHS()->isEvaluatable(Context));
    });
  }

  const Program &P;
  const ASTContext &Context;
  QualType Type;
  Accumulation Found;
};

} // namespace

std::optional<Accumulation> matchAccumulation(const Program &P, const Stmt *S) {
  const auto *If = dyn_cast<IfStmt>(S);
  if (If && (If->getElse() || If->getInit() || If->getConditionVariable() ||
             !If->getCond()))
    return std::nullopt;
  const auto *E = dyn_cast<Expr>(If ? withoutBraces(If->getThen()) : S);
  const VarDecl *Variable = E ? variableOf(assignedBy(bare(E))) : nullptr;
  if (!Variable)
    return std::nullopt;
  QualType Type = objectType(Variable);
  if (!Type->isArithmeticType() || Type.isVolatileQualified())
    return std::nullopt;

  const auto *Assignment = dyn_cast<BinaryOperator>(bare(E));
  if (!Assignment)
    return If || Type->isBooleanType()
               ? std::nullopt
               : std::optional(Accumulation{Variable, Operator::Add, {}});
  const Expr *Target = Assignment->getLHS(), *Value = Assignment->getRHS();
  std::optional<Step> Only;
  if (!Assignment->isCompoundAssignmentOp()) {
    if (If)
      Only = matchSelection(If->getCond(), Value, Target, Type);
  } else if (auto Folds = operatorOf(BinaryOperator::getOpForCompoundAssignment(
                 Assignment->getOpcode()));
             Folds && !If) {
    Only = {.Folds = *Folds,
            .Left = Target,
            .Right = Value,
            .Subtracts = Assignment->getOpcode() == BO_SubAssign};
  }
  Matcher Fold(P, Variable);
  if (Only ? Fold.add(*Only)
           : !If && !Assignment->isCompoundAssignmentOp() && Fold.fold(Value))
    return Fold.result();
  return std::nullopt;
}

} // namespace offloadcc
