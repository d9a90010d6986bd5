#include "Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include <fmt/format.h>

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
    FromIndex |= Table.fromIndex(Operand.Number);
  }
  return {Table.unknown(FromIndex)};
}

/// Takes it that nothing overflows a type as wide as `int`.
Interpreter::Value Interpreter::converted(const Value &Number, QualType From,
                                          QualType To) {
  if (From->isIntegralOrEnumerationType() &&
      To->isIntegralOrEnumerationType() && P.Context.getIntWidth(To) >= 32)
    return Number;
  lose(Number);
  return dependingOn({Number.Number});
}

Interpreter::Value Interpreter::evaluateCast(const CastExpr &Cast) {
  const Expr *Operand = Cast.getSubExpr();
  if (const auto *Choice =
          dyn_cast<ConditionalOperator>(Operand->IgnoreParens());
      Choice && Cast.getCastKind() == CK_LValueToRValue)
    return evaluateChoice(*Choice);
  Value Inner = evaluate(Operand);
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    return load(Inner, Operand);
  case CK_NoOp:
  case CK_ToVoid:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return Inner;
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
    if (std::optional<std::string> Key = keyOf(Inner.Target)) {
      std::string Text = Table.leaf(
          fmt::format("({}){}",
                      Cast.getType().getCanonicalType().getAsOpaquePtr(), *Key),
          isa<ExplicitCastExpr>(Cast) ? ifSpellable(&Cast) : nullptr);
      return {.Target = {origin({.Written = &Cast, .Text = Text}), {{}}}};
    }
    return {};
  default:
    break;
  }
  return converted(Inner, Operand->getType(), Cast.getType());
}

Interpreter::Value Interpreter::operate(BinaryOperatorKind Operator,
                                        const Value &Left, const Value &Right,
                                        QualType Type) {
  const Polynomial &A = Left.Number, &B = Right.Number;
  if (Type->isPointerType())
    return advance(Left, Operator == BO_Sub ? -B : B);
  if (!Type->isIntegerType() || Left.Target.From || Right.Target.From)
    return dependingOn({A, B});
  bool Fixed = !Table.varies(A) && !Table.varies(B);
  Symbol Result{.FromIndex = Table.fromIndex(A) || Table.fromIndex(B)};
  int64_t Amount = B.constant().value_or(-1);
  switch (Operator) {
  case BO_Add:
    return {A + B};
  case BO_Sub:
    return {A - B};
  case BO_Mul:
    return {A * B};
  case BO_Shl:
    if (Amount >= 0 && Amount < 31)
      return {A * (int64_t(1) << Amount)};
    if (!Table.varies(B))
      return {A * Table.invariant(fmt::format(
                      "((offloadcc_index)1 << ({} & 63))", Table.text(B)))};
    break;
  case BO_Div:
    if (Fixed)
      return {Table.quotient(A, B)};
    if (Amount > 0)
      Result = {{}, 0, A, A, {}, false, {}, Result.FromIndex};
    break;
  case BO_Rem:
    if (Fixed)
      return {A - Table.quotient(A, B) * B};
    if (!Table.varies(B)) {
      Result.Least = 0;
      bool IsPositive = llvm::all_of(When, [&](const Path &Way) {
        return Table.proves(B - 1, Way.Holds);
      });
      Result.Greatest =
          (IsPositive ? B : Table.extreme(Symbols::End::Greatest, B, -B)) - 1;
      Result.Provided = A;
    }
    break;
  case BO_And:
    if (!Fixed && !Table.varies(B))
      Result = {{}, 0, B, B, {}, false, {}, Result.FromIndex};
    [[fallthrough]];
  case BO_Or:
  case BO_Xor:
  case BO_Shr:
    if (Fixed)
      return {Table.invariant(fmt::format(
          "({} {} {})", Table.text(A),
          BinaryOperator::getOpcodeStr(Operator).str(), Table.text(B)))};
    break;
  default:
    break;
  }
  return {Table.add(Result)};
}

Interpreter::Value Interpreter::evaluateUnary(const UnaryOperator &Unary) {
  const Expr *Operand = Unary.getSubExpr();
  Value Inner = evaluate(Operand);
  QualType Type = Operand->getType();
  if (Unary.isIncrementDecrementOp()) {
    Value Old = load(Inner, Operand);
    Value New =
        operate(Unary.isIncrementOp() ? BO_Add : BO_Sub, Old, {1}, Type);
    if (!Type->isPointerType())
      New = converted(New, Type, Type);
    store(Inner, New, Operand);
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
    Inner.Number = Table.unknown(false);
    return Inner;
  default:
    return Inner;
  }
}

Interpreter::Value Interpreter::evaluateBinary(const BinaryOperator &Binary) {
  const Expr *LHS = Binary.getLHS(), *RHS = Binary.getRHS();
  if (Binary.isLogicalOp() || Binary.isComparisonOp()) {
    Outcome Test = test(&Binary);
    return choose(Test, {1}, {0});
  }
  if (Binary.isAssignmentOp()) {
    Value New = evaluate(RHS), Target = evaluate(LHS);
    if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&Binary)) {
      QualType Type = Compound->getComputationResultType();
      New = operate(
          BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode()),
          load(Target, LHS), New, Type);
      if (!Type->isPointerType())
        New = converted(New, Type, LHS->getType());
    }
    store(Target, New, LHS);
    return Binary.isGLValue() ? Target : New;
  }
  Value Left = evaluate(LHS), Right = evaluate(RHS);
  if (Binary.isCommaOp())
    return Right;
  if (Binary.isPtrMemOp()) {
    lose(Left);
    return {};
  }
  if (RHS->getType()->isPointerType())
    std::swap(Left, Right);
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
    Outcome Left = test(Binary->getLHS()), Right;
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
  Polynomial Left = evaluate(Subject).Number;
  Polynomial Right = Compares ? evaluate(Binary->getRHS()).Number : 0;
  Polynomial Gap = Left - Right;
  QualType Type = Subject->getType();
  // `(unsigned)(i - 1) < n` relies on wrapping around.
  auto MayWrap = [&](const Polynomial &Side) {
    return Type->isUnsignedIntegerType() &&
           (llvm::any_of(Side.terms(),
                         [](const auto &Term) { return Term.Scale < 0; }) ||
            isa<ExplicitCastExpr>(Subject->IgnoreParenImpCasts()));
  };
  bool Affine = Type->isIntegralOrEnumerationType() && !MayWrap(Left) &&
                !MayWrap(Right) &&
                (!Compares || Binary->getOpcode() != BO_Cmp) &&
                llvm::all_of(Gap.symbols(), [&](SymbolId Id) {
                  return !Table.varies(Id) || Table[Id].Step ||
                         (!Table[Id].Cases.empty() && Table[Id].FromIndex);
                });
  if (!Affine) {
    Path Unknown{{}, Type->isPointerType() || !Table.fromIndex(Gap)};
    return {{Unknown}, {Unknown}};
  }
  auto Where = [](Facts Holds) {
    return both(always(), {Path{std::move(Holds)}});
  };
  Paths Below = Where({-Gap - 1}), Above = Where({Gap - 1});
  switch (Compares ? Binary->getOpcode() : BO_NE) {
  case BO_LT:
    return {Below, Where({Gap})};
  case BO_GE:
    return {Where({Gap}), Below};
  case BO_GT:
    return {Above, Where({-Gap})};
  case BO_LE:
    return {Where({-Gap}), Above};
  case BO_EQ:
    return {Where({Gap, -Gap}), either(Below, Above)};
  default:
    return {either(Below, Above), Where({Gap, -Gap})};
  }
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
      Table.fromIndex(A) || Table.fromIndex(B) || Test.IfTrue != always();
  // Which way stored data sends it is not known, so neither case is certain.
  if (Test.IfTrue == Test.IfFalse)
    for (auto &[When, Number] : Choice.Cases)
      When = {Path{{}, /*Exact=*/false}};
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

Interpreter::Value Interpreter::evaluate(const Expr *E) {
  E = E->IgnoreParens();
  if (Expr::EvalResult Constant;
      E->isPRValue() && E->getType()->isIntegralOrEnumerationType() &&
      !isa<BinaryOperator>(E) && !readsVariable(E) && !E->containsErrors() &&
      E->EvaluateAsInt(Constant, P.Context)) {
    // Adding a huge unsigned number is a way to subtract.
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
    Polynomial Index = evaluate(Subscript->getIdx()).Number;
    if (!Subscript->getBase()->getType()->isPointerType())
      return Base;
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
  if (isa<CXXThisExpr>(E)) {
    if (!Frames.empty())
      return isLambdaCallOperator(Frames.back().Function) ? Value()
                                                          : Frames.back().This;
    return {.Target = {origin({.Written = E, .Text = Table.leaf("this", E)}),
                       {{}}}};
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    if (E->isPRValue())
      return evaluateChoice(*Choice);
    if (E->getType().isConstQualified() && E->getType()->isScalarType()) {
      Value Chosen = evaluateChoice(*Choice);
      Values[E] = Chosen;
      return {.Target = {.Local = true}, .Slot = E};
    }
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
    Value Held = evaluate(Temporary->getSubExpr());
    if (!E->getType()->isScalarType() || !E->getType().isConstQualified()) {
      lose(Held);
      return {.Target = {.Local = true}};
    }
    Values[E] = Held;
    return {.Target = {.Local = true}, .Slot = E};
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
  if (isa<StringLiteral, PredefinedExpr, UnaryExprOrTypeTraitExpr>(E))
    return {Table.unknown(false), {.Local = true}};
  if (isa<CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, CXXBindTemporaryExpr,
          AtomicExpr, VAArgExpr, LambdaExpr, BinaryConditionalOperator>(E))
    giveUpOn(E);
  Value Result;
  if (isa<AbstractConditionalOperator, LambdaExpr>(E)) {
    guarded({Path{{}, false}}, [&] { Result = evaluateOperands(E); });
    forgetChanged(E);
  } else {
    Result = evaluateOperands(E);
  }
  Result.Target.Local = isa<CompoundLiteralExpr>(E);
  return Result;
}

} // namespace offloadcc
