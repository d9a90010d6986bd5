// Recognises the ways in which people write a reduction.
#include "offloadcc/Analysis/Uses.h"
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

/// `A > B ? IfTrue : IfFalse`, where the results are the two compared.
struct Selection {
  Operator Picks;
  const Expr *First, *Second;
};

std::optional<Selection>
matchSelection(const Expr *Condition, const Expr *IfTrue, const Expr *IfFalse) {
  const auto *Test = dyn_cast<BinaryOperator>(bare(Condition));
  if (!Test || !Test->isRelationalOp())
    return std::nullopt;
  const Expr *Larger = Test->getLHS(), *Smaller = Test->getRHS();
  if (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE)
    std::swap(Larger, Smaller);
  if (isSameExpression(Larger, IfTrue) && isSameExpression(Smaller, IfFalse))
    return Selection{Operator::Max, IfTrue, IfFalse};
  if (isSameExpression(Smaller, IfTrue) && isSameExpression(Larger, IfFalse))
    return Selection{Operator::Min, IfTrue, IfFalse};
  return std::nullopt;
}

const Stmt *onlyStatement(const Stmt *S) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
  return Block && Block->size() == 1 ? onlyStatement(Block->body_front()) : S;
}

/// A call to the user's own `max`: `{ return a > b ? a : b; }`.
std::optional<Operator> selectionCalled(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Call.getNumArgs() != 2 || isa<CXXMethodDecl>(Callee))
    return std::nullopt;
  const auto *Return =
      dyn_cast_or_null<ReturnStmt>(onlyStatement(Callee->getBody()));
  const auto *Choice =
      Return && Return->getRetValue()
          ? dyn_cast<ConditionalOperator>(bare(Return->getRetValue()))
          : nullptr;
  if (!Choice)
    return std::nullopt;
  std::optional<Selection> Found = matchSelection(
      Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr());
  if (Found && isa_and_nonnull<ParmVarDecl>(variableOf(Found->First)) &&
      isa_and_nonnull<ParmVarDecl>(variableOf(Found->Second)) &&
      variableOf(Found->First) != variableOf(Found->Second))
    return Found->Picks;
  return std::nullopt;
}

/// Finds the variable once in a tree of one operator, and gathers the rest.
bool matchFold(const Expr *E, const VarDecl *Variable,
               std::optional<Operator> &Common,
               std::vector<const Expr *> &Operands) {
  E = bare(E);
  if (variableOf(E) == Variable)
    return true;
  std::optional<Operator> Here;
  const Expr *Left = nullptr, *Right = nullptr;
  bool Commutes = true;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    Here = operatorOf(Binary->getOpcode());
    Left = Binary->getLHS();
    Right = Binary->getRHS();
    Commutes = Binary->getOpcode() != BO_Sub;
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    Left = Choice->getTrueExpr();
    Right = Choice->getFalseExpr();
    if (auto Found = matchSelection(Choice->getCond(), Left, Right))
      Here = Found->Picks;
  } else if (const auto *Call = dyn_cast<CallExpr>(E);
             Call && Call->getNumArgs() == 2) {
    Here = extremeCalled(*Call) ? extremeCalled(*Call) : selectionCalled(*Call);
    Left = Call->getArg(0);
    Right = Call->getArg(1);
  }
  if (!Here || Common.value_or(*Here) != *Here)
    return false;
  Common = Here;
  if (Commutes && !mentionsVariable(Left, Variable))
    std::swap(Left, Right);
  Operands.push_back(Right);
  return matchFold(Left, Variable, Common, Operands);
}

std::optional<Accumulation> matchShape(const Stmt *S) {
  const auto *If = dyn_cast<IfStmt>(S);
  if (If && (If->getElse() || If->getInit() || If->getConditionVariable()))
    return std::nullopt;
  const auto *E = dyn_cast<Expr>(If ? onlyStatement(If->getThen()) : S);
  const VarDecl *Variable = E ? variableOf(assignedBy(bare(E))) : nullptr;
  if (!Variable)
    return std::nullopt;
  const auto *Assignment = dyn_cast<BinaryOperator>(bare(E));
  std::optional<Operator> Found;
  std::vector<const Expr *> Operands;
  if (If) {
    if (Assignment && Assignment->getOpcode() == BO_Assign)
      if (auto Selected = matchSelection(If->getCond(), Assignment->getRHS(),
                                         Assignment->getLHS())) {
        Found = Selected->Picks;
        Operands = {Assignment->getRHS()};
      }
  } else if (!Assignment) {
    Found = Operator::Add;
  } else if (Assignment->isCompoundAssignmentOp()) {
    Found = operatorOf(
        BinaryOperator::getOpForCompoundAssignment(Assignment->getOpcode()));
    Operands = {Assignment->getRHS()};
  } else if (!matchFold(Assignment->getRHS(), Variable, Found, Operands)) {
    return std::nullopt;
  }
  if (!Found)
    return std::nullopt;
  return Accumulation{Variable, *Found, Operands};
}

/// Whether converting to the variable's type at each step leaves the order of
/// the steps free.
bool mayReorder(const ASTContext &Context, QualType Type, Operator Folds,
                const Expr *Operand) {
  QualType From = bare(Operand)->getType();
  bool Selects = Folds == Operator::Max || Folds == Operator::Min;
  bool Logical = Folds == Operator::And || Folds == Operator::Or;
  // These may skip the operand, or evaluate it twice.
  if ((Selects || Logical) &&
      Operand->HasSideEffects(Context, /*IncludePossibleEffects=*/false))
    return false;
  if (Logical || !Type->isIntegerType())
    return true;
  if (Type->isBooleanType())
    return From->isBooleanType() || Folds == Operator::BitOr ||
           Folds == Operator::BitAnd;
  if (!From->isIntegerType())
    return false;
  return !Selects || Context.getIntWidth(From) < Context.getIntWidth(Type) ||
         Context.hasSameUnqualifiedType(From, Type);
}

} // namespace

std::optional<Accumulation> matchAccumulation(const Program &P, const Stmt *S) {
  std::optional<Accumulation> Found = matchShape(S);
  if (!Found)
    return std::nullopt;
  QualType Type = Found->Variable->getType().getNonReferenceType();
  if (!Type->isArithmeticType() || Type.isVolatileQualified())
    return std::nullopt;
  for (const Expr *Operand : Found->Operands)
    if (mentionsVariable(Operand, Found->Variable) ||
        !mayReorder(P.Context, Type, Found->Operator, Operand))
      return std::nullopt;
  return Found;
}

} // namespace offloadcc
