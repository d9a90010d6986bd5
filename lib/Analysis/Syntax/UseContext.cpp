#include "UseContext.h"
#include "offloadcc/Analysis/Syntax/Calls.h"

using namespace clang;

namespace offloadcc {
namespace {

/// See Use.
struct Fate {
  Effect How;
  bool AsConst = false, IsReturned = false;
  /// The object is written by way of its address, as by a called function.
  bool ByAddress = false;
};

/// What becomes of an object that meets both.
Fate worse(Fate A, Fate B) {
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

class FateFinder {
public:
  explicit FateFinder(const Program &P) : P(P) {}

  /// \p Object is a glvalue.
  Fate ofObject(const Expr *Object, Ancestry Ancestors) const;
  /// \p Pointer is a prvalue.
  Fate ofTarget(const Expr *Pointer, Ancestry Ancestors) const;
  /// \p Holder is a glvalue that holds a pointer.
  Fate ofHeldTarget(const Expr *Holder, Ancestry Ancestors) const;

private:
  static Fate escapes(const Expr *E);
  static std::optional<Fate> inStatement(const Expr *E, Ancestry Ancestors);
  Fate ofMember(const MemberExpr &Member, Ancestry Ancestors) const;
  Fate ofOperand(const Expr *Call, const Expr *Operand,
                 Ancestry Ancestors) const;
  Fate inCallee(const CallSite &Call, std::optional<unsigned> Parameter,
                const Expr *Operand, Ancestry Ancestors) const;

  const Program &P;
};

Fate FateFinder::escapes(const Expr *E) {
  QualType Seen =
      E->isGLValue() ? E->getType() : E->getType()->getPointeeType();
  return {Effect::Escape, !Seen.isNull() && isReadOnly(Seen)};
}

/// Nothing if \p E is an operand of another expression.
std::optional<Fate> FateFinder::inStatement(const Expr *E, Ancestry Ancestors) {
  if (Ancestors.empty())
    return Fate{Effect::Read};
  const Stmt *Parent = Ancestors.back();
  if (isa_and_nonnull<Expr>(Parent))
    return std::nullopt;
  // The last statement of `({ ... })` gives its value.
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Parent);
  bool IsResult = Block && Block->body_back() == E && Ancestors.size() > 1 &&
                  isa_and_nonnull<StmtExpr>(Ancestors.end()[-2]);
  if (Parent && discardsValue(Parent) && !IsResult)
    return Fate{Effect::Read};
  Fate Result = escapes(E);
  Result.IsReturned = isa_and_nonnull<ReturnStmt>(Parent);
  return Result;
}

Fate FateFinder::ofMember(const MemberExpr &Member, Ancestry Ancestors) const {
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
              : Fate{Effect::Escape};
}

Fate FateFinder::ofOperand(const Expr *Call, const Expr *Operand,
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
Fate FateFinder::inCallee(const CallSite &Call,
                          std::optional<unsigned> Parameter,
                          const Expr *Operand, Ancestry Ancestors) const {
  auto [Site, Callee] = Call;
  auto OfResult = [&] {
    return Site->isGLValue()                  ? ofObject(Site, Ancestors)
           : Site->getType()->isPointerType() ? ofTarget(Site, Ancestors)
                                              : Fate{Effect::Escape};
  };
  if (!Callee || (Parameter && *Parameter >= Callee->getNumParams()))
    return escapes(Operand);
  if (Callee->isTrivial())
    return Parameter || isa<CXXDestructorDecl>(Callee)
               ? Fate{Effect::Read}
               : worse({Effect::Write}, OfResult());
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

  Fate Result{Effect::Read};
  bool IsReturned = false;
  auto Meet = [&](const Use &U, Effect How) {
    if (How == Effect::Escape && U.IsReturned)
      IsReturned = true;
    else
      Result = worse(Result, {How, escapes(Operand).AsConst && U.AsConst, false,
                              How == Effect::Write});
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
  Fate Later = OfResult();
  Later.ByAddress |= Later.How == Effect::Write;
  return worse(Result, Later);
}

Fate FateFinder::ofObject(const Expr *Object, Ancestry Ancestors) const {
  if (std::optional<Fate> Result = inStatement(Object, Ancestors))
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
               ? worse({Effect::Write}, ofObject(Parent, Ancestors))
               : Fate{Effect::Write};
  if (const auto *Member = dyn_cast<MemberExpr>(Parent))
    return ofMember(*Member, Ancestors);
  if (isa<CallExpr, CXXConstructExpr>(Parent))
    return ofOperand(Parent, Object, Ancestors);
  const auto *Unary = dyn_cast<UnaryOperator>(Parent);
  if (Unary && Unary->getOpcode() == UO_AddrOf) {
    Fate Result = ofTarget(Unary, Ancestors);
    Result.ByAddress |= Result.How == Effect::Write;
    return Result;
  }
  // Which of two objects is written, only an address can say.
  if (isa<ConditionalOperator>(Parent) && Parent->isGLValue()) {
    Fate Result = ofObject(Parent, Ancestors);
    Result.ByAddress |= Result.How == Effect::Write;
    return Result;
  }
  if (Parent->isGLValue() &&
      (passesOn(Parent, Object) ||
       isa<UnaryOperator, ArraySubscriptExpr, ExtVectorElementExpr>(Parent)))
    return ofObject(Parent, Ancestors);
  const auto *Binary = dyn_cast<BinaryOperator>(Parent);
  return Binary && Binary->isCommaOp() ? Fate{Effect::Read} : escapes(Object);
}

Fate FateFinder::ofTarget(const Expr *Pointer, Ancestry Ancestors) const {
  if (std::optional<Fate> Result = inStatement(Pointer, Ancestors))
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
  return IsTested ? Fate{Effect::Read} : escapes(Pointer);
}

Fate FateFinder::ofHeldTarget(const Expr *Holder, Ancestry Ancestors) const {
  if (std::optional<Fate> Result = inStatement(Holder, Ancestors))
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
  FateFinder Finder(P);
  Fate Own = isUnevaluated(E) ? Fate{Effect::Unevaluated}
             : E->isGLValue() ? Finder.ofObject(E, Ancestors)
                              : Fate{Effect::Read};
  if (Own.How == Effect::Write && Own.ByAddress)
    Own.How = Effect::Escape;
  // To change an object that is declared const is undefined.
  if (Own.How == Effect::Escape && Variable &&
      !Variable->getType()->isReferenceType() &&
      isReadOnly(P.Context.getBaseElementType(Variable->getType())))
    Own = {Effect::Lend};
  Fate Target = Own;
  if (E->getType()->isPointerType() && Own.How != Effect::Unevaluated)
    Target = E->isGLValue() ? Finder.ofHeldTarget(E, Ancestors)
                            : Finder.ofTarget(E, Ancestors);

  Use U{E, Variable, Own.How, Target.How};
  const Fate &Escaping = Own.How == Effect::Escape ? Own : Target;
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
