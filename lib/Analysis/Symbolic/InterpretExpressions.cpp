#include "Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {

static unsigned rankOf(QualType Type) {
  const ArrayType *Array = Type->getAsArrayTypeUnsafe();
  return Array ? 1 + rankOf(Array->getElementType()) : 0;
}

/// Clang takes long to say that a plain variable is no constant.
static bool readsVariable(const Expr *E) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  return Cast && Cast->getCastKind() == CK_LValueToRValue &&
         isa<DeclRefExpr>(Cast->getSubExpr()) &&
         !Cast->getSubExpr()->getType().isConstQualified();
}

Interpreter::Value
Interpreter::dependingOn(std::initializer_list<Polynomial> Operands) {
  return {Table.unknown(llvm::any_of(Operands, [&](const Polynomial &Operand) {
    return Table.fromIndex(Operand);
  }))};
}

Interpreter::Value Interpreter::evaluateOperands(const Stmt *S) {
  bool FromIndex = false;
  for (const Stmt *Child : S->children()) {
    const auto *E = dyn_cast_or_null<Expr>(Child);
    if (!E) {
      run(Child);
      continue;
    }
    Value Operand = evaluate(E);
    if (E->isGLValue() && !E->getType()->isFunctionType())
      record(Operand, E, /*Writes=*/false);
    lose(Operand);
    if (E->isGLValue())
      lose(heldOrUnknown(Operand.Slot));
    FromIndex |= Table.fromIndex(Operand.Number);
  }
  return {Table.unknown(FromIndex)};
}

/// The lengths of the variable arrays that \p Type spells out.
void Interpreter::evaluateSizes(QualType Type) {
  while (Type->isVariablyModifiedType() && !Type->getAs<TypedefType>()) {
    const ArrayType *Array = P.Context.getAsArrayType(Type);
    if (const auto *Variable = dyn_cast_or_null<VariableArrayType>(Array);
        Variable && Variable->getSizeExpr())
      evaluate(Variable->getSizeExpr());
    Type = Array ? Array->getElementType() : Type->getPointeeType();
    if (Type.isNull())
      return;
  }
}

/// A constant scalar that \p E stands for.
Interpreter::Value Interpreter::temporary(const Expr *E, const Value &Held) {
  Constants[E] = Held;
  return {.Target = {.Local = true}, .Slot = E};
}

/// The body runs only when it is called. A pointer that the closure holds a
/// copy of is not followed.
Interpreter::Value Interpreter::evaluateLambda(const LambdaExpr &Lambda) {
  for (auto [Capture, Initial] :
       llvm::zip(Lambda.captures(), Lambda.capture_inits())) {
    if (!Initial)
      continue;
    // An implicit capture has no text, so the body's name is met first.
    if (Capture.isImplicit() && Capture.capturesVariable() && Frames.empty())
      for (const Use &U : collectUses(P, Lambda.getBody()).Variables)
        if (U.Where &&
            U.Variable == Capture.getCapturedVar()->getCanonicalDecl()) {
          Value Named = evaluate(U.Where);
          if (U.Where->isGLValue() && U.Where->getType()->isScalarType())
            load(Named, U.Where);
          break;
        }
    Value Object = evaluate(Initial);
    bool KeepsItsName =
        Frames.empty() && !Lambda.isInitCapture(&Capture) &&
        llvm::is_contained({LCK_ByRef, LCK_This}, Capture.getCaptureKind());
    for (const Value &Held : {Object, heldOrUnknown(Object.Slot)})
      if (KeepsItsName)
        Captured.push_back(Held);
      else
        lose(Held);
  }
  return {Table.unknown(false)};
}

Interpreter::Value Interpreter::evaluateThis(const Expr *E) {
  if (!Frames.empty()) {
    const FunctionDecl *Running = Frames.back().Function;
    if (!isLambdaCallOperator(Running))
      return Frames.back().This;
    const CXXRecordDecl *Closure = cast<CXXMethodDecl>(Running)->getParent();
    if (!collectUses(P, Whole).Lambdas.contains(Closure) ||
        llvm::none_of(Closure->captures(), [](const LambdaCapture &Capture) {
          return Capture.getCaptureKind() == LCK_This;
        }))
      return {};
  }
  return {.Target = {
              origin({.Written = E, .Address = Table.leaf(ThisPointer(), E)}),
              {{}}}};
}

Interpreter::Value Interpreter::evaluateCast(const CastExpr &Cast) {
  const Expr *Operand = Cast.getSubExpr();
  if (const auto *Choice =
          dyn_cast<ConditionalOperator>(Operand->IgnoreParens());
      Choice && Cast.getCastKind() == CK_LValueToRValue)
    return evaluateChoice(*Choice);
  if (isa<ExplicitCastExpr>(Cast))
    evaluateSizes(Cast.getType());
  Value Inner = evaluate(Operand);
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    return load(Inner, Operand);
  case CK_NoOp:
  case CK_ToVoid:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return Inner;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return base(std::move(Inner), Cast);
  case CK_LValueToRValueBitCast:
    lose(load(Inner, Operand));
    return {Table.unknown(true)};
  case CK_Dynamic:
    giveUpOn(&Cast);
    break;
  case CK_ArrayToPointerDecay:
    Inner.Target.Selectors.reserve(Inner.Target.Selectors.size() +
                                   rankOf(Operand->getType()));
    Inner.Target.Selectors.emplace_back();
    return Inner;
  case CK_PointerToBoolean:
    return {Table.unknown(false)};
  case CK_BitCast:
    if (!Cast.getType()->isPointerType())
      break;
    if (Operand->getType()->isPointerType() &&
        P.Context.hasSameUnqualifiedType(Operand->getType()->getPointeeType(),
                                         Cast.getType()->getPointeeType()))
      return Inner;
    if (Inner.Target.Local)
      return Inner;
    lose(Inner);
    if (std::optional<FixedPlace> Fixed = fixedPlaceOf(Inner.Target)) {
      Formula Address = Table.leaf(
          CastAddress{*Fixed, Cast.getType().getCanonicalType().getTypePtr()},
          isa<ExplicitCastExpr>(Cast) ? ifSpellable(&Cast) : nullptr);
      return {.Target = {origin({.Written = &Cast, .Address = Address}), {{}}},
              .Assumed = Inner.Assumed};
    }
    return {};
  default:
    break;
  }
  if (Cast.isGLValue()) {
    lose(Inner);
    return {.Target = {.Local = Inner.Target.Local}};
  }
  return converted(Inner, Operand->getType(), Cast.getType());
}

Interpreter::Value Interpreter::evaluateUnary(const UnaryOperator &Unary) {
  const Expr *Operand = Unary.getSubExpr();
  Value Inner = evaluate(Operand);
  QualType Type = Operand->getType();
  if (Unary.isIncrementDecrementOp()) {
    Value Old = load(Inner, Operand);
    Value One{Unary.isIncrementOp() ? 1 : -1}, New;
    if (Type->isPointerType()) {
      New = advance(Old, One);
    } else {
      QualType Promoted = P.Context.isPromotableIntegerType(Type)
                              ? P.Context.getPromotedIntegerType(Type)
                              : Type;
      New = converted(operate(BO_Add, Old, One, Promoted), Promoted, Type);
    }
    store(Inner, New, Operand);
    if (Operand->refersToBitField())
      New = dependingOn({New.Number});
    return Unary.isGLValue() ? Inner : Unary.isPrefix() ? New : Old;
  }
  switch (Unary.getOpcode()) {
  case UO_Minus:
    return operate(BO_Sub, {0}, Inner, Type);
  case UO_Not:
  case UO_LNot:
    return dependingOn({Inner.Number});
  case UO_Real:
  case UO_Imag:
    if (Type->isAnyComplexType() || Unary.getOpcode() == UO_Imag) {
      // The other half stays as it was, so the whole has no known value.
      Inner.Number = Table.unknown(false);
      Inner.Slot = nullptr;
    }
    return Inner;
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return Inner;
  default:
    giveUpOn(&Unary);
    lose(Inner);
    return {};
  }
}

Interpreter::Value Interpreter::evaluateBinary(const BinaryOperator &Binary) {
  const Expr *LHS = Binary.getLHS(), *RHS = Binary.getRHS();
  if (Binary.isLogicalOp() || Binary.isComparisonOp()) {
    Outcome Test = test(&Binary);
    return choose(Test, {1}, {0});
  }
  auto Move = [&](BinaryOperatorKind Operator, const Value &Pointer,
                  const Value &By, const Expr *Distance) {
    Value Elements = exact(By, Distance->getType());
    if (Operator == BO_Sub)
      Elements.Number = -Elements.Number;
    return advance(Pointer, Elements);
  };
  if (Binary.isAssignmentOp()) {
    Value New = evaluate(RHS), Target = evaluate(LHS);
    if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&Binary)) {
      QualType Type = Compound->getComputationResultType();
      BinaryOperatorKind Operator =
          BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode());
      Value Old = load(Target, LHS);
      New = Type->isPointerType()
                ? Move(Operator, Old, New, RHS)
                : converted(operate(Operator,
                                    converted(Old, LHS->getType(), Type), New,
                                    Type),
                            Type, LHS->getType());
    }
    store(Target, New, LHS);
    return Binary.isGLValue()        ? Target
           : LHS->refersToBitField() ? dependingOn({New.Number})
                                     : New;
  }
  Value Left = evaluate(LHS), Right = evaluate(RHS);
  if (Binary.isCommaOp())
    return Right;
  if (Binary.isPtrMemOp()) {
    lose(Left);
    return {};
  }
  if (Binary.getType()->isPointerType())
    return LHS->getType()->isPointerType()
               ? Move(Binary.getOpcode(), Left, Right, RHS)
               : Move(BO_Add, Right, Left, LHS);
  if (LHS->getType()->isPointerType())
    return {Table.unknown(true)};
  return operate(Binary.getOpcode(), Left, Right, Binary.getType());
}

Interpreter::Outcome Interpreter::test(const Expr *Condition) {
  const Expr *E = Condition->IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == CK_IntegralToBoolean)
    return test(Cast->getSubExpr());
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot) {
    Outcome Inner = test(Not->getSubExpr());
    return {Inner.IfFalse, Inner.IfTrue};
  }
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (Binary && Binary->isLogicalOp()) {
    // Where control cannot get to the second operand, its outcome is moot.
    Outcome Left = test(Binary->getLHS()), Right{inexact(), inexact()};
    bool IsAnd = Binary->getOpcode() == BO_LAnd;
    auto Second = [&] { Right = test(Binary->getRHS()); };
    branch(IsAnd ? Left : Outcome{Left.IfFalse, Left.IfTrue}, Second, [] {});
    if (IsAnd)
      return {both(Left.IfTrue, Right.IfTrue),
              either(Left.IfFalse, Right.IfFalse)};
    return {either(Left.IfTrue, Right.IfTrue),
            both(Left.IfFalse, Right.IfFalse)};
  }

  bool Compares = Binary && Binary->isComparisonOp();
  const Expr *Subject = Compares ? Binary->getLHS() : E;
  Value Left = evaluate(Subject);
  Value Right = Compares ? evaluate(Binary->getRHS()) : Value{0};
  return compare(Compares ? Binary->getOpcode() : BO_NE, Left, Right,
                 Subject->getType());
}

Interpreter::Value Interpreter::choose(const Outcome &Test, const Value &IfTrue,
                                       const Value &IfFalse) {
  if (Test.IfTrue.empty() || Test.IfFalse.empty())
    return Test.IfTrue.empty() ? IfFalse : IfTrue;
  Value Result = IfTrue;
  if (!IfTrue.Target.isSameAs(IfFalse.Target) || IfTrue.Slot != IfFalse.Slot) {
    lose(IfTrue);
    lose(IfFalse);
    Result = {};
  }
  Result.Assumed = IfTrue.Assumed & IfFalse.Assumed;
  const Polynomial &A = IfTrue.Number, &B = IfFalse.Number;
  if (A == B)
    return Result;
  auto Is = [&](const Polynomial &Gap) {
    return Test.IfTrue == Paths{Path{{Gap}}} ||
           Test.IfTrue == Paths{Path{{Gap - 1}}};
  };
  if (Is(A - B) || Is(B - A)) {
    Result.Number = Table.extreme(
        Is(A - B) ? Symbols::End::Greatest : Symbols::End::Least, A, B);
    return Result;
  }
  Symbol Choice{.Cases = {{Test.IfTrue, A}, {Test.IfFalse, B}}};
  Choice.FromIndex =
      Table.fromIndex(A) || Table.fromIndex(B) || Test.IfTrue != perhaps();
  // Which way stored data sends it is not known, so neither case is certain.
  if (Test.IfTrue == Test.IfFalse)
    for (auto &[When, Number] : Choice.Cases)
      When = inexact();
  Result.Number = Table.add(Choice);
  return Result;
}

/// Gives the value, even where the operands are lvalues.
Interpreter::Value
Interpreter::evaluateChoice(const ConditionalOperator &Choice) {
  Outcome Test = test(Choice.getCond());
  Value IfTrue, IfFalse;
  auto Read = [&](const Expr *E) {
    if (const auto *Inner = dyn_cast<ConditionalOperator>(E->IgnoreParens()))
      return evaluateChoice(*Inner);
    return E->isGLValue() ? load(evaluate(E), E) : evaluate(E);
  };
  branch(
      Test, [&] { IfTrue = Read(Choice.getTrueExpr()); },
      [&] { IfFalse = Read(Choice.getFalseExpr()); });
  return choose(Test, IfTrue, IfFalse);
}

/// A choice between lvalues, which gives a place that may be anywhere.
Interpreter::Value
Interpreter::evaluateEither(const ConditionalOperator &Choice) {
  auto Lose = [&](const Expr *E) {
    Value Object = evaluate(E);
    record(Object, E, /*Writes=*/false);
    lose(Object);
    lose(heldOrUnknown(Object.Slot));
  };
  branch(
      test(Choice.getCond()), [&] { Lose(Choice.getTrueExpr()); },
      [&] { Lose(Choice.getFalseExpr()); });
  forgetChanged(&Choice);
  return {Table.unknown(true)};
}

Interpreter::Value Interpreter::evaluate(const Expr *E) {
  if (!Table.spend(1))
    return {};
  E = E->IgnoreParens();
  if (Expr::EvalResult Constant;
      E->isPRValue() && E->getType()->isIntegralOrEnumerationType() &&
      !isa<BinaryOperator>(E) && !readsVariable(E) && !E->containsErrors() &&
      E->EvaluateAsInt(Constant, P.Context)) {
    // Adding a huge unsigned number is a way to subtract. See exact().
    const llvm::APSInt &Number = Constant.Val.getInt();
    if (Number.getBitWidth() > 64)
      return {};
    return {Polynomial(0) + (Number.getBitWidth() >= 32
                                 ? Number.getSExtValue()
                                 : Number.getExtValue())};
  }
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(*Cast);
  if (const auto *Use = dyn_cast<DeclRefExpr>(E))
    return variable(*Use);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(*Binary);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(*Call);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return evaluateConstruction(*Construction);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    Value Base = evaluate(Subscript->getBase());
    Value Index =
        exact(evaluate(Subscript->getIdx()), Subscript->getIdx()->getType());
    if (!Subscript->getBase()->getType()->isPointerType())
      return {.Number = Table.unknown(true), .Target = Base.Target};
    bool WasFlattened = Base.Target.Flattened;
    Value Element = advance(std::move(Base), Index);
    if (Subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
      Element.Target.Flattened = WasFlattened;
    return Element;
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    Value Object = evaluate(Member->getBase());
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field)
      return {};
    if (!Member->isArrow() && Member->getBase()->isPRValue())
      Object = {.Target = {.Local = true}};
    return member(Object, *Field, E);
  }
  if (isa<CXXThisExpr>(E))
    return evaluateThis(E);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    if (E->isPRValue())
      return evaluateChoice(*Choice);
    // This is how `std::max` returns a reference, which its caller reads at
    // once.
    if (E->getType().isConstQualified() && E->getType()->isScalarType() &&
        !Frames.empty())
      return temporary(E, evaluateChoice(*Choice));
    return evaluateEither(*Choice);
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
    Value Held = evaluate(Temporary->getSubExpr());
    if (E->getType()->isScalarType() && E->getType().isConstQualified())
      return temporary(E, Held);
    lose(Held);
    return {.Target = {.Local = true}};
  }
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return evaluate(Full->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return evaluate(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return evaluate(Default->getExpr());
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getNumInits() == 1 && E->getType()->isScalarType())
    return evaluate(List->getInit(0));
  if (const auto *Given = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return evaluate(Given->getReplacement());
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return evaluate(Rewritten->getSemanticForm());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return evaluateLambda(*Lambda);
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    const CompoundStmt *Body = Block->getSubStmt();
    const auto *Last = dyn_cast_or_null<Expr>(Body->body_back());
    for (const Stmt *Child : llvm::drop_end(Body->body(), Last != nullptr))
      run(Child);
    return Last ? evaluate(Last) : Value();
  }
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E)) {
    if (Size->isArgumentType())
      evaluateSizes(Size->getArgumentType());
    return {Table.unknown(false)};
  }
  if (isa<StringLiteral, PredefinedExpr>(E))
    return {Table.unknown(false), {.Local = true}};

  // These only read their operands, each of them once.
  if (isa<FloatingLiteral, ImaginaryLiteral, CXXNullPtrLiteralExpr, GNUNullExpr,
          InitListExpr, CXXParenListInitExpr, CompoundLiteralExpr,
          ImplicitValueInitExpr, CXXScalarValueInitExpr, ShuffleVectorExpr,
          ConvertVectorExpr, CXXStdInitializerListExpr>(E)) {
    Value Result = evaluateOperands(E);
    if (const auto *List = dyn_cast<InitListExpr>(E);
        List && List->hasArrayFiller())
      evaluate(List->getArrayFiller());
    Result.Target.Local = isa<CompoundLiteralExpr>(E);
    return Result;
  }
  giveUpOn(E);
  {
    llvm::SaveAndRestore Unknown(When, both(When, inexact()));
    llvm::SaveAndRestore Flag(Conditional, true);
    forgetChanged(E);
    evaluateOperands(E);
  }
  forgetChanged(E);
  return {Table.unknown(true)};
}

} // namespace offloadcc
