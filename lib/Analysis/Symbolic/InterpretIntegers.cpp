// Arithmetic, conversions and comparisons, as C defines them.
#include "Interpreter.h"
#include "offloadcc/Analysis/Symbolic/Extent.h"

using namespace clang;

namespace offloadcc {
namespace {

using End = Symbols::End;

/// A larger multiple of an index is more likely a hash than a position.
constexpr int64_t LargestScale = 1 << 20;

/// Whether what varies in \p Value has only small multipliers. \p Symbolic ones
/// may count as small.
bool growsSlowly(const Symbols &Table, const Polynomial &Value, bool Symbolic) {
  return llvm::all_of(Value.terms(), [&](const Polynomial::Term &Each) {
    return llvm::none_of(Each.Factors,
                         [&](SymbolId Id) { return Table.varies(Id); }) ||
           (std::abs(Each.Scale) <= LargestScale &&
            (Symbolic || Each.Factors.size() == 1));
  });
}

/// Nothing for a width that no standard type has.
std::optional<IntegerType> integerTypeOf(const ASTContext &Context,
                                         QualType Type) {
  unsigned Width = Context.getIntWidth(Type);
  if (!llvm::is_contained({8U, 16U, 32U, 64U}, Width))
    return std::nullopt;
  return IntegerType{Width, Type->isSignedIntegerOrEnumerationType()};
}

Paths where(Facts Holds) { return both(always(), {Path{std::move(Holds)}}); }

} // namespace

bool Interpreter::wrapsAround(QualType Type) const {
  // A narrower value is promoted before any arithmetic, and so is always exact.
  return P.Context.getIntWidth(Type) >= 32 &&
         (Type->isUnsignedIntegerOrEnumerationType() ||
          P.Context.getLangOpts().isSignedOverflowDefined());
}

/// A 64-bit value is always seen as a signed one.
Interval Interpreter::rangeOf(QualType Type) const {
  unsigned Width = P.Context.getIntWidth(Type);
  if (Width >= 64)
    return {};
  if (Type->isSignedIntegerOrEnumerationType())
    return {llvm::minIntN(Width), llvm::maxIntN(Width)};
  return {0, static_cast<int64_t>(llvm::maxUIntN(Width))};
}

Test Interpreter::atLeastZero(const Polynomial &Claim) {
  auto Holds = [&](const Polynomial &Least, const Facts &Known) -> Test {
    if (Table.provesByRanges(Least))
      return true;
    Test Result = Table.require(Least, Known);
    // Nothing is asked of code that does not run.
    if (Purpose != Goal::Order && !Result.isFalse())
      for (const Polynomial &Fact : Known)
        if (!Table.varies(Fact) && Table.canEvaluate(Fact))
          Result = Result | Table.testNegative(Fact);
    return Result;
  };
  if (Table.provesByRanges(Claim))
    return true;
  Facts Known = When.common();
  if (Table.proves(Claim, Known))
    return true;
  Test Loose = true;
  std::optional<Polynomial> Least =
      Table.bound(End::Least, Claim, Known, Loose);
  Loose = Least ? Loose & Holds(*Least, Known) : Test(false);
  if (Loose.isTrue() || !Conditional || !Table.varies(Claim))
    return Loose;

  // A guard may be there just to keep the value in range.
  std::set<Path> Wider;
  for (const Path &Way : When)
    Wider.insert({Way.Holds});
  std::optional<std::vector<Span>> Spans =
      exactSpans(Table, Claim, Paths(std::move(Wider)));
  if (!Spans)
    return Loose;
  Test Tight = true;
  for (const Span &Reached : *Spans)
    Tight = Tight & Holds(Reached.First, Reached.When);
  return Tight;
}

Test Interpreter::fits(const Polynomial &Number, QualType Type) {
  if (P.Context.getIntWidth(Type) == 64)
    return Type->isSignedIntegerOrEnumerationType() ? Test(true)
           : growsSlowly(Table, Number, /*Symbolic=*/false)
               ? atLeastZero(Number)
               : Test(false);
  Interval Range = rangeOf(Type);
  Test Result = atLeastZero(Number - Range.Least);
  if (!Result.isFalse())
    Result = Result & atLeastZero(Range.Greatest - Number);
  return Result.isTrue() || growsSlowly(Table, Number, /*Symbolic=*/true)
             ? Result
             : Test(false);
}

bool Interpreter::assume(const Test &Premise) {
  if (Purpose == Goal::ProvedExtent)
    return Premise.isTrue();
  if (Premise.isFalse() || !Premise.canEvaluate())
    return false;
  Found.Assumed = std::move(Found.Assumed) & Premise;
  return true;
}

Interpreter::Value Interpreter::wrapped(Value Number, QualType Type) {
  unsigned Width = P.Context.getIntWidth(Type);
  if (Width == 64)
    return Number;
  if (std::optional<int64_t> Constant = Number.Number.constant()) {
    Number.Number = Type->isSignedIntegerOrEnumerationType()
                        ? llvm::SignExtend64(*Constant, Width)
                        : *Constant & rangeOf(Type).Greatest;
    return Number;
  }
  Test Fits = fits(Number.Number, Type);
  // Code that narrows a value as far as a `short` mostly means it to wrap.
  if (Fits.isTrue() || (Width >= 32 && !Fits.isFalse())) {
    Number.Assumed = Number.Assumed & Fits;
    return Number;
  }
  std::optional<IntegerType> Narrow = integerTypeOf(P.Context, Type);
  if (!Narrow || Table.varies(Number.Number))
    return dependingOn({Number.Number});
  Number.Number = Table.invariant(
      Formula::convert(Formula::convert(Table.formula(Number.Number), *Narrow),
                       IndexType),
      rangeOf(Type));
  return Number;
}

Interpreter::Value Interpreter::exact(const Value &Number, QualType Type) {
  if (!Type->isIntegralOrEnumerationType())
    return Number;
  if (P.Context.getIntWidth(Type) > 64)
    return dependingOn({Number.Number});
  return wrapsAround(Type) ? wrapped(Number, Type) : Number;
}

Interpreter::Value Interpreter::converted(const Value &Number, QualType From,
                                          QualType To) {
  if (!From->isIntegralOrEnumerationType() ||
      !To->isIntegralOrEnumerationType() || To->isBooleanType() ||
      P.Context.getIntWidth(To) > 64 || P.Context.getIntWidth(From) > 64) {
    lose(Number);
    return dependingOn({Number.Number});
  }
  if (P.Context.getIntWidth(To) > P.Context.getIntWidth(From)) {
    Value Wider = exact(Number, From);
    return wrapsAround(To) || To->isSignedIntegerOrEnumerationType()
               ? Wider
               : wrapped(Wider, To);
  }
  return wrapsAround(To) || P.Context.hasSameUnqualifiedType(From, To)
             ? Number
             : wrapped(Number, To);
}

/// Signed arithmetic, in which nothing overflows.
Polynomial Interpreter::calculate(BinaryOperatorKind Operator,
                                  const Polynomial &A, const Polynomial &B) {
  bool Fixed = !Table.varies(A) && !Table.varies(B);
  Symbol Result{.FromIndex = Table.fromIndex(A) || Table.fromIndex(B)};
  int64_t Amount = B.constant().value_or(-1);
  auto UpTo = [&](const Polynomial &Greatest, const Polynomial &Provided) {
    Result.Least = 0;
    Result.Greatest = Greatest;
    Result.Provided = Provided;
  };
  switch (Operator) {
  case BO_Add:
    return A + B;
  case BO_Sub:
    return A - B;
  case BO_Mul:
    return A * B;
  case BO_Shl:
    if (Amount >= 0 && Amount < 31)
      return A * (int64_t(1) << Amount);
    if (!Table.varies(B))
      return A * Table.invariant(
                     Formula::binary(BO_Shl, Formula::constant(1),
                                     Formula::binary(BO_And, Table.formula(B),
                                                     Formula::constant(63))));
    break;
  case BO_Div:
    if (Fixed)
      return Table.quotient(A, B);
    if (Amount > 0)
      UpTo(A, A);
    break;
  case BO_Rem:
    if (Fixed)
      return A - Table.quotient(A, B) * B;
    if (!Table.varies(B))
      UpTo((Table.proves(B - 1, When.common())
                ? B
                : Table.extreme(End::Greatest, B, -B)) -
               1,
           A);
    break;
  case BO_And:
    if (!Fixed && !Table.varies(B))
      UpTo(B, B);
    [[fallthrough]];
  case BO_Or:
  case BO_Xor:
  case BO_Shr:
    if (Fixed)
      return Table.invariant(
          Formula::binary(Operator, Table.formula(A), Table.formula(B)));
    break;
  default:
    break;
  }
  return Table.add(Result);
}

/// `/`, `%` and `>>`.
Interpreter::Value Interpreter::divideUnsigned(BinaryOperatorKind Operator,
                                               const Value &Left,
                                               const Value &Right,
                                               QualType Type) {
  const Polynomial &A = Left.Number, &B = Right.Number;
  std::optional<IntegerType> Unsigned = integerTypeOf(P.Context, Type);
  if (Table.varies(B) || !Unsigned || (Operator == BO_Shr && Table.varies(A)))
    return dependingOn({A, B});
  Test Assumed = fits(B, Type);
  // A remainder is below the divisor, whatever the dividend.
  if (Operator == BO_Rem && Table.varies(A))
    return {
        .Number = Table.add(
            {.Least = 0, .Greatest = B - 1, .FromIndex = Table.fromIndex(A)}),
        .Assumed = Assumed};
  Assumed = Assumed & fits(A, Type);
  if (Assumed.isTrue() || Table.varies(A))
    return {.Number = calculate(Operator, A, B), .Assumed = Assumed};

  Formula Divisor = Formula::convert(Table.formula(B), *Unsigned);
  Formula Result = Formula::convert(
      Formula::binary(Operator, Formula::convert(Table.formula(A), *Unsigned),
                      Divisor),
      IndexType);
  Interval Range = rangeOf(Type);
  if (int64_t By = B.constant().value_or(0); By > 1 && By < INT32_MAX)
    Range = {0, Operator == BO_Rem ? By - 1 : Range.Greatest};
  else if (Operator != BO_Shr)
    Result =
        Test::atRunTime(Formula::binary(BO_NE, Divisor, Formula::constant(0)))
            .select(Result);
  return {Table.invariant(Result, Range)};
}

Interpreter::Value Interpreter::operate(BinaryOperatorKind Operator, Value Left,
                                        Value Right, QualType Type) {
  if (!Type->isIntegerType() || P.Context.getIntWidth(Type) > 64)
    return dependingOn({Left.Number, Right.Number});
  Value Result;
  bool Divides = Operator == BO_Div || Operator == BO_Rem || Operator == BO_Shr;
  if (Divides && Type->isUnsignedIntegerOrEnumerationType()) {
    Result = divideUnsigned(Operator, Left, Right, Type);
  } else {
    if (Divides) {
      Left = exact(Left, Type);
      Right = exact(Right, Type);
    }
    Result.Number = calculate(Operator, Left.Number, Right.Number);
  }
  Result.Assumed = Result.Assumed & Left.Assumed & Right.Assumed;
  // Such a multiple of an index comes round to the same value within a loop.
  bool IsHuge =
      wrapsAround(Type) &&
      llvm::any_of(Result.Number.terms(), [](const auto &Term) {
        return !Term.Factors.empty() && std::abs(Term.Scale) > UINT32_MAX;
      });
  return Result.Assumed.isFalse() || IsHuge
             ? dependingOn({Left.Number, Right.Number})
             : Result;
}

Interpreter::Value Interpreter::extreme(End Which, Value Left, Value Right,
                                        QualType Type) {
  if (!Type->isIntegerType() || P.Context.getIntWidth(Type) > 64)
    return dependingOn({Left.Number, Right.Number});
  Test Assumed = true;
  for (Value *Side : {&Left, &Right}) {
    *Side = exact(*Side, Type);
    Assumed = Assumed & Side->Assumed;
    if (P.Context.getIntWidth(Type) == 64)
      Assumed = Assumed & fits(Side->Number, Type);
  }
  if (Assumed.isFalse())
    return dependingOn({Left.Number, Right.Number});
  return {.Number = Table.extreme(Which, Left.Number, Right.Number),
          .Assumed = Assumed};
}

Interpreter::Outcome Interpreter::compare(BinaryOperatorKind Operator,
                                          Value Left, Value Right,
                                          QualType Type) {
  const Paths &Unknown =
      Type->isPointerType() || !Table.fromIndex(Left.Number - Right.Number)
          ? perhaps()
          : inexact();
  auto IsAffine = [&](const Polynomial &Side) {
    return llvm::all_of(Side.symbols(), [&](SymbolId Id) {
      return !Table.varies(Id) || Table[Id].Step ||
             (!Table[Id].Cases.empty() && Table[Id].FromIndex);
    });
  };
  if (!Type->isIntegralOrEnumerationType() || Operator == BO_Cmp ||
      P.Context.getIntWidth(Type) > 64 || !IsAffine(Left.Number - Right.Number))
    return {Unknown, Unknown};

  // In `i + d < n`, a negative sum is a huge number, and is meant to be.
  const Value *MayBeHuge = nullptr;
  Test Assumed = Left.Assumed & Right.Assumed;
  bool IsOrder = BinaryOperator::isRelationalOp(Operator);
  bool IsWide = P.Context.getIntWidth(Type) == 64;
  if (wrapsAround(Type) && (IsOrder || !IsWide))
    for (auto [Side, Other] : {std::pair(&Left, &Right), {&Right, &Left}}) {
      if (Side->Number.constant())
        *Side = wrapped(*Side, Type);
      if (!growsSlowly(Table, Side->Number, /*Symbolic=*/false))
        return {Unknown, Unknown};
      Test Fits = fits(Side->Number, Type);
      if (!Fits.isTrue() && IsOrder && !MayBeHuge &&
          Table.varies(Side->Number) && IsAffine(Side->Number) &&
          Type->isUnsignedIntegerOrEnumerationType()) {
        MayBeHuge = Side;
        int64_t Half = rangeOf(Type).Greatest / 2;
        Fits = IsWide ? Test(true)
                      : atLeastZero(Side->Number + Half) &
                            atLeastZero(2 * Half - Side->Number) &
                            atLeastZero(Half - Other->Number);
      }
      Assumed = Assumed & Fits;
    }
  // The order of iterations seldom depends on a guard, so it is worth no test.
  if (!Assumed.isTrue() && (Purpose == Goal::Order || !assume(Assumed)))
    return {Unknown, Unknown};

  Polynomial Gap = Left.Number - Right.Number;
  if (Operator == BO_GT || Operator == BO_LE)
    Gap = -Gap;
  Paths Below = where({-Gap - 1});
  Outcome Result =
      IsOrder ? Outcome{Below, where({Gap})}
              : Outcome{either(Below, where({Gap - 1})), where({Gap, -Gap})};
  if (MayBeHuge) {
    Paths Usual = where({MayBeHuge->Number});
    Result = {both(Result.IfTrue, Usual), both(Result.IfFalse, Usual)};
    bool IsLesserSide =
        (MayBeHuge == &Left) == (Operator == BO_LT || Operator == BO_GE);
    Paths &Huge = IsLesserSide ? Result.IfFalse : Result.IfTrue;
    Huge = either(Huge, where({-MayBeHuge->Number - 1}));
  }
  if (Operator == BO_GE || Operator == BO_LE || Operator == BO_EQ)
    std::swap(Result.IfTrue, Result.IfFalse);
  return Result;
}

} // namespace offloadcc
