#include "UseContext.h"
#include "offloadcc/Analysis/Syntax/Calls.h"

using namespace clang;

namespace offloadcc {
namespace {

/// What happens to one object. Use explains the first three fields.
struct UseEffect {
  Effect How;
  bool AsConst = false, IsReturned = false;
  /// The object is written by way of its address, as by a called function.
  bool ByAddress = false;
};

/// The effect on an object to which both happen.
UseEffect combine(UseEffect A, UseEffect B) {
  if (A.How < B.How)
    std::swap(A, B);
  A.ByAddress |= B.ByAddress;
  A.AsConst &= B.How < Effect::Write || B.AsConst;
  A.IsReturned &= B.How <= Effect::Read || B.IsReturned;
  return A;
}

/// Whether \p S does nothing with an expression but run it, or test it.
bool discardsValue(const Stmt *S) {
  return isa<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt,
             SwitchCase, LabelStmt, AttributedStmt>(S);
}

/// Whether \p Parent stands for its operand \p E.
bool passesOn(const Expr *Parent, const Expr *E) {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Parent))
    return Choice->getCond() != E;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
    return Binary->isCommaOp() && Binary->getRHS() == E;
  return isa<ParenExpr, FullExpr, ChooseExpr, GenericSelectionExpr>(Parent);
}

class EffectFinder {
public:
  explicit EffectFinder(const Program &P) : P(P) {}

  /// \p Object is a glvalue.
  UseEffect ofObject(const Expr *Object, Ancestry Ancestors) const;
  /// \p Pointer is a prvalue.
  UseEffect ofTarget(const Expr *Pointer, Ancestry Ancestors) const;
  /// \p Holder is a glvalue that holds a pointer.
  UseEffect ofHeldTarget(const Expr *Holder, Ancestry Ancestors) const;

private:
  static UseEffect escapes(const Expr *E);
  static std::optional<UseEffect> inStatement(const Expr *E,
                                              Ancestry Ancestors);
  UseEffect ofMember(const MemberExpr &Member, Ancestry Ancestors) const;
  UseEffect ofOperand(const Expr *Call, const Expr *Operand,
                      Ancestry Ancestors) const;
  UseEffect inCallee(const CallSite &Call, std::optional<unsigned> Parameter,
                     const Expr *Operand, Ancestry Ancestors) const;

  const Program &P;
};

UseEffect EffectFinder::escapes(const Expr *E) {
  QualType Seen =
      E->isGLValue() ? E->getType() : E->getType()->getPointeeType();
  return {Effect::Escape, !Seen.isNull() && isReadOnly(Seen)};
}

/// Nothing if \p E is an operand of another expression.
std::optional<UseEffect> EffectFinder::inStatement(const Expr *E,
                                                   Ancestry Ancestors) {
  if (Ancestors.empty())
    return UseEffect{Effect::Read};
  const Stmt *Parent = Ancestors.back();
  if (isa_and_nonnull<Expr>(Parent))
    return std::nullopt;
  // The last statement of `({ ... })` gives its value.
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Parent);
  bool IsResult = Block && Block->body_back() == E && Ancestors.size() > 1 &&
                  isa_and_nonnull<StmtExpr>(Ancestors.end()[-2]);
  if (Parent && discardsValue(Parent) && !IsResult)
    return UseEffect{Effect::Read};
  UseEffect Result = escapes(E);
  Result.IsReturned = isa_and_nonnull<ReturnStmt>(Parent);
  return Result;
}

UseEffect EffectFinder::ofMember(const MemberExpr &Member,
                                 Ancestry Ancestors) const {
  const ValueDecl *Named = Member.getMemberDecl();
  if (isa<FieldDecl>(Named) && !Named->getType()->isReferenceType())
    return ofObject(&Member, Ancestors);
  const auto *Method = dyn_cast<CXXMethodDecl>(Named);
  if (!Method || Method->isStatic())
    return {Effect::Read};
  const auto *Call =
      Ancestors.empty() ? nullptr
                        : dyn_cast_or_null<CXXMemberCallExpr>(Ancestors.back());
  return Call ? inCallee({Call, Method}, std::nullopt, Member.getBase(),
                         Ancestors.drop_back())
              : UseEffect{Effect::Escape};
}

UseEffect EffectFinder::ofOperand(const Expr *Call, const Expr *Operand,
                                  Ancestry Ancestors) const {
  const auto *Plain = dyn_cast<CallExpr>(Call);
  const auto *Made = dyn_cast<CXXConstructExpr>(Call);
  const FunctionDecl *Callee =
      Plain ? Plain->getDirectCallee() : Made->getConstructor();
  ArrayRef<const Expr *> Arguments =
      Plain ? ArrayRef(Plain->getArgs(), Plain->getNumArgs())
            : ArrayRef(Made->getArgs(), Made->getNumArgs());
  unsigned Number = llvm::find(Arguments, Operand) - Arguments.begin();
  if (Number == Arguments.size())
    return {Effect::Read};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Method && isa<CXXOperatorCallExpr>(Call) &&
      !Method->isExplicitObjectMemberFunction() && Number-- == 0)
    return inCallee({Call, Callee}, std::nullopt, Operand, Ancestors);
  return inCallee({Call, Callee}, Number, Operand, Ancestors);
}

/// With no \p Parameter, \p Operand is the object of a member function.
UseEffect EffectFinder::inCallee(const CallSite &Call,
                                 std::optional<unsigned> Parameter,
                                 const Expr *Operand,
                                 Ancestry Ancestors) const {
  auto [Site, Callee] = Call;
  auto OfResult = [&] {
    return Site->isGLValue()                  ? ofObject(Site, Ancestors)
           : Site->getType()->isPointerType() ? ofTarget(Site, Ancestors)
                                              : UseEffect{Effect::Escape};
  };
  if (!Callee || (Parameter && *Parameter >= Callee->getNumParams()))
    return escapes(Operand);
  if (Callee->isTrivial())
    return Parameter || isa<CXXDestructorDecl>(Callee)
               ? UseEffect{Effect::Read}
               : combine({Effect::Write}, OfResult());
  if (Parameter && onlyReadsArgument(*Callee, *Parameter))
    return {Effect::Read};
  const FunctionDecl *Definition = definitionCalled(P, Call);
  const Uses *Inside = Definition ? usesOfFunction(P, Definition) : nullptr;
  // A lambda reaches its captures with no `this` in the tree.
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (!Parameter && Method->getParent()->isLambda())
    return {Method->isConst() ? Effect::Lend : Effect::Escape};
  if (!Inside || Inside->HasUnknownCode)
    return escapes(Operand);

  UseEffect Result{Effect::Read};
  bool IsReturned = false;
  auto Meet = [&](const Use &U, Effect How) {
    if (How == Effect::Escape && U.IsReturned)
      IsReturned = true;
    else
      Result = combine(Result, {How, escapes(Operand).AsConst && U.AsConst,
                                false, How == Effect::Write});
  };
  if (Parameter) {
    const ParmVarDecl *Formal = Definition->getParamDecl(*Parameter);
    for (const Use &U : Inside->of(Formal))
      Meet(U, Formal->getType()->isReferenceType() ? U.How : U.OnTarget);
  } else {
    for (const Use &U : Inside->This)
      Meet(U, U.OnTarget);
  }
  if (!IsReturned)
    return Result;
  UseEffect Later = OfResult();
  Later.ByAddress |= Later.How == Effect::Write;
  return combine(Result, Later);
}

UseEffect EffectFinder::ofObject(const Expr *Object, Ancestry Ancestors) const {
  if (std::optional<UseEffect> Result = inStatement(Object, Ancestors))
    return *Result;
  const auto *Parent = cast<Expr>(Ancestors.back());
  Ancestors = Ancestors.drop_back();
  if (const auto *Cast = dyn_cast<CastExpr>(Parent)) {
    switch (Cast->getCastKind()) {
    case CK_LValueToRValue:
    case CK_LValueToRValueBitCast:
    case CK_FunctionToPointerDecay:
    case CK_ToVoid:
      return {Effect::Read};
    case CK_ArrayToPointerDecay:
      return ofTarget(Cast, Ancestors);
    case CK_NoOp:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
      if (Cast->isGLValue())
        return ofObject(Cast, Ancestors);
      [[fallthrough]];
    default:
      return escapes(Object);
    }
  }
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Parent))
    return {Effect::Unevaluated};
  // The text of a template does not say what its operators do.
  if (Parent->isTypeDependent())
    return escapes(Object);
  if (assignedBy(Parent) == Object)
    return Parent->isGLValue()
               ? combine({Effect::Write}, ofObject(Parent, Ancestors))
               : UseEffect{Effect::Write};
  if (const auto *Member = dyn_cast<MemberExpr>(Parent))
    return ofMember(*Member, Ancestors);
  if (isa<CallExpr, CXXConstructExpr>(Parent))
    return ofOperand(Parent, Object, Ancestors);
  const auto *Unary = dyn_cast<UnaryOperator>(Parent);
  if (Unary && Unary->getOpcode() == UO_AddrOf) {
    UseEffect Result = ofTarget(Unary, Ancestors);
    Result.ByAddress |= Result.How == Effect::Write;
    return Result;
  }
  // Which of two objects is written, only an address can say.
  if (isa<ConditionalOperator>(Parent) && Parent->isGLValue()) {
    UseEffect Result = ofObject(Parent, Ancestors);
    Result.ByAddress |= Result.How == Effect::Write;
    return Result;
  }
  if (Parent->isGLValue() &&
      (passesOn(Parent, Object) ||
       isa<UnaryOperator, ArraySubscriptExpr, ExtVectorElementExpr>(Parent)))
    return ofObject(Parent, Ancestors);
  const auto *Binary = dyn_cast<BinaryOperator>(Parent);
  return Binary && Binary->isCommaOp() ? UseEffect{Effect::Read}
                                       : escapes(Object);
}

UseEffect EffectFinder::ofTarget(const Expr *Pointer,
                                 Ancestry Ancestors) const {
  if (std::optional<UseEffect> Result = inStatement(Pointer, Ancestors))
    return *Result;
  const auto *Parent = cast<Expr>(Ancestors.back());
  Ancestors = Ancestors.drop_back();
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Parent))
    return {Effect::Unevaluated};
  if (Parent->isTypeDependent())
    return escapes(Pointer);
  const auto *Unary = dyn_cast<UnaryOperator>(Parent);
  if (isa<ArraySubscriptExpr>(Parent) ||
      (Unary && Unary->getOpcode() == UO_Deref))
    return ofObject(Parent, Ancestors);
  if (const auto *Member = dyn_cast<MemberExpr>(Parent))
    return ofMember(*Member, Ancestors);
  if (isa<CallExpr, CXXConstructExpr>(Parent))
    return ofOperand(Parent, Pointer, Ancestors);
  if (const auto *Cast = dyn_cast<CastExpr>(Parent)) {
    switch (Cast->getCastKind()) {
    case CK_PointerToBoolean:
    case CK_ToVoid:
      return {Effect::Read};
    case CK_NoOp:
    case CK_BitCast:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
      return ofTarget(Cast, Ancestors);
    default:
      return escapes(Pointer);
    }
  }
  const auto *Binary = dyn_cast<BinaryOperator>(Parent);
  bool IsSum = Binary && Binary->isAdditiveOp();
  if (passesOn(Parent, Pointer) ||
      (IsSum && Parent->getType()->isPointerType()))
    return ofTarget(Parent, Ancestors);
  if (IsSum || (Binary && Binary->isComparisonOp()))
    return {Effect::Lend};
  bool IsTested = isa<ConditionalOperator>(Parent) ||
                  (Unary && Unary->getOpcode() == UO_LNot) ||
                  (Binary && (Binary->isLogicalOp() || Binary->isCommaOp()));
  return IsTested ? UseEffect{Effect::Read} : escapes(Pointer);
}

UseEffect EffectFinder::ofHeldTarget(const Expr *Holder,
                                     Ancestry Ancestors) const {
  if (std::optional<UseEffect> Result = inStatement(Holder, Ancestors))
    return {Result->How};
  const auto *Parent = cast<Expr>(Ancestors.back());
  Ancestors = Ancestors.drop_back();
  const auto *Cast = dyn_cast<CastExpr>(Parent);
  if (Cast && Cast->getCastKind() == CK_ToVoid)
    return {Effect::Read};
  if ((Cast && Cast->getCastKind() == CK_LValueToRValue) ||
      assignedBy(Parent) == Holder || passesOn(Parent, Holder))
    return Parent->isGLValue() ? ofHeldTarget(Parent, Ancestors)
                               : ofTarget(Parent, Ancestors);
  return {Effect::Escape};
}

bool isUnevaluated(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && Name->isNonOdrUse() == NOUR_Unevaluated;
}

} // namespace

Use describeUse(const Program &P, const Expr *E, const VarDecl *Variable,
                Ancestry Ancestors) {
  EffectFinder Finder(P);
  UseEffect Own = isUnevaluated(E) ? UseEffect{Effect::Unevaluated}
                  : E->isGLValue() ? Finder.ofObject(E, Ancestors)
                                   : UseEffect{Effect::Read};
  if (Own.How == Effect::Write && Own.ByAddress)
    Own.How = Effect::Escape;
  // To change an object that is declared const is undefined.
  if (Own.How == Effect::Escape && Variable &&
      !Variable->getType()->isReferenceType() &&
      isReadOnly(P.Context.getBaseElementType(Variable->getType())))
    Own = {Effect::Lend};
  UseEffect Target = Own;
  if (E->getType()->isPointerType() && Own.How != Effect::Unevaluated)
    Target = E->isGLValue() ? Finder.ofHeldTarget(E, Ancestors)
                            : Finder.ofTarget(E, Ancestors);

  Use U{E, Variable, Own.How, Target.How};
  const UseEffect &Escaping = Own.How == Effect::Escape ? Own : Target;
  U.AsConst = Escaping.AsConst;
  U.IsReturned = Escaping.IsReturned &&
                 (&Escaping == &Target || !E->getType()->isPointerType());
  U.AsWholeArray = E->getType()->isArrayType();
  for (const Stmt *Parent : llvm::reverse(Ancestors)) {
    if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parent))
      U.AsWholeArray &= Cast->getCastKind() != CK_ArrayToPointerDecay;
    U.Member = dyn_cast_or_null<MemberExpr>(Parent);
    if (!isa_and_nonnull<ParenExpr, ImplicitCastExpr>(Parent))
      break;
  }
  return U;
}

} // namespace offloadcc
