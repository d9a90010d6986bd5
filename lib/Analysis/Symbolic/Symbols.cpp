#include "offloadcc/Analysis/Symbolic/Symbols.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc {
namespace {

using Kind = Formula::Kind;

/// Nested operations can double the size of a formula at each level.
constexpr size_t LargestInvariant = 512;

/// Whether every term with a symbol is negative.
bool falls(const Polynomial &Value) {
  return llvm::all_of(Value.terms(), [](const auto &Term) {
    return Term.Factors.empty() || Term.Scale < 0;
  });
}

/// Whether \p Value is negative once every symbol is large, as `w - n * w` is.
bool endsNegative(const Polynomial &Value) {
  return llvm::all_of(Value.terms(), [&](const auto &Term) {
    return Term.Factors.empty() || Term.Scale < 0 ||
           (Term.Scale < 8 &&
            llvm::any_of(
                Value.terms(),
                [&](const auto &Larger) {
                  return Larger.Scale < 0 &&
                         std::ranges::includes(Larger.Factors, Term.Factors,
                                               std::greater());
                }));
  });
}

void findFollowedPointers(const Stmt *S, std::vector<const Expr *> &Found) {
  for (const Stmt *Child : S->children())
    if (Child)
      findFollowedPointers(Child, Found);
  const Expr *Pointer = nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(S); Member && Member->isArrow())
    Pointer = Member->getBase();
  else if (const auto *Unary = dyn_cast<UnaryOperator>(S);
           Unary && Unary->getOpcode() == UO_Deref)
    Pointer = Unary->getSubExpr();
  else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
    Pointer = Element->getBase();
  if (Pointer && !isa<CXXThisExpr>(Pointer->IgnoreParenImpCasts()) &&
      Pointer->IgnoreParenImpCasts()->getType()->isPointerType())
    Found.push_back(Pointer->IgnoreParenImpCasts());
}

} // namespace

Polynomial Symbols::add(Symbol New) {
  Table.push_back(&Described.emplace_back(std::move(New)));
  return Polynomial::of(Table.size() - 1);
}

Polynomial Symbols::unknown(bool FromIndex) {
  Table.push_back(FromIndex ? &OfIndex : &OfData);
  return Polynomial::of(Table.size() - 1);
}

Polynomial Symbols::invariant(const Formula &Value, Interval Range) {
  assert(!Value.empty());
  if (Value.size() > LargestInvariant)
    return unknown(true);
  auto [Entry, IsNew] = Invariants.try_emplace(Value);
  if (IsNew)
    Entry->second = add({.Value = Value, .FromIndex = false, .Range = Range});
  return Entry->second;
}

Polynomial Symbols::quotient(const Polynomial &Dividend,
                             const Polynomial &Divisor) {
  if (varies(Dividend) || varies(Divisor) || Divisor == 0)
    return unknown(fromIndex(Dividend) || fromIndex(Divisor));
  if (Dividend.constant() && Divisor.constant())
    return *Dividend.constant() / *Divisor.constant();
  if (auto [Whole, Left] = Dividend.divide(Divisor); Left == 0)
    return Whole;
  Formula By = formula(Divisor);
  Test IsDefined =
      Divisor.constant()
          ? Test(true)
          : Test::atRunTime(Formula::binary(BO_NE, By, Formula::constant(0)));
  return invariant(
      IsDefined.select(Formula::binary(BO_Div, formula(Dividend), By)));
}

Polynomial Symbols::extreme(End Which, const Polynomial &A,
                            const Polynomial &B) {
  bool Least = Which == End::Least;
  if (std::optional<int64_t> Gap = A.excessOver(B))
    return (*Gap < 0) == Least ? A : B;
  if (!varies(A) && !varies(B)) {
    Polynomial Result =
        invariant({Least ? Kind::Least : Kind::Greatest,
                   {formula(std::min(A, B)), formula(std::max(A, B))}});
    if (!Least && (A.constant() || B.constant()) && !varies(Result))
      Table[*Result.symbol()]->Least = A.constant() ? A : B;
    return Result;
  }
  Symbol Choice{.FromIndex = fromIndex(A) || fromIndex(B)};
  Choice.Cases = {{{Path{{B - A}}}, Least ? A : B},
                  {{Path{{A - B - 1}}}, Least ? B : A}};
  // In `min(tile + width, n)` the part that varies is the telling one.
  (Least ? Choice.Greatest : Choice.Least) = varies(A) ? A : B;
  return add(Choice);
}

std::optional<SymbolId> Symbols::innermost(const Polynomial &Value) const {
  std::optional<SymbolId> Newest;
  for (const Polynomial::Term &Each : Value.terms())
    for (SymbolId Id : Each.Factors)
      if (varies(Id) && Newest < Id)
        Newest = Id;
  return Newest;
}

bool Symbols::varies(const Polynomial &Value) const {
  return innermost(Value).has_value();
}

bool Symbols::fromIndex(const Polynomial &Value) const {
  return llvm::any_of(Value.terms(), [&](const Polynomial::Term &Each) {
    return llvm::any_of(Each.Factors,
                        [&](SymbolId Id) { return Table[Id]->FromIndex; });
  });
}

Formula Symbols::leaf(const LeafKey &Key, const Expr *Spelling) {
  Formula &Known = Leaves[Key];
  if (Known.empty())
    Known = newLeaf();
  if (!Known.expression())
    Known.setExpression(Spelling);
  return Known;
}

Formula Symbols::leafAsWritten(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  Formula &Known =
      LeavesAsWritten[Name ? static_cast<const void *>(Name->getDecl()) : E];
  if (Known.empty()) {
    Known = newLeaf();
    Known.setExpression(E);
  }
  return Known;
}

void Symbols::respell(SymbolId Id, const Expr *Spelling) {
  const Formula &Value = Table[Id]->Value;
  if (Value.is(Kind::Convert) && Value.operands()[0].is(Kind::Leaf) &&
      !Value.canEvaluate())
    Value.operands()[0].setExpression(Spelling);
}

Formula Symbols::formula(const Polynomial &Value) const {
  assert(!varies(Value));
  if (std::optional<int64_t> Constant = Value.constant())
    return Formula::constant(*Constant);
  // `m - n` reads better than `-n + m`.
  auto Terms =
      llvm::to_vector(llvm::make_pointer_range(llvm::reverse(Value.terms())));
  if (auto *Added = llvm::find_if(
          Terms, [](const auto *Term) { return Term->Scale > 0; });
      Added != Terms.end())
    std::rotate(Terms.begin(), Added, Added + 1);

  Formula Sum;
  for (const auto &[Factors, Scale] : llvm::make_pointee_range(Terms)) {
    Formula Product;
    if (std::abs(Scale) != 1 || Factors.empty())
      Product = Formula::constant(std::abs(Scale));
    for (SymbolId Id : Factors)
      Product = Product.empty()
                    ? Table[Id]->Value
                    : Formula::binary(BO_Mul, Product, Table[Id]->Value);
    if (!Sum.empty())
      Sum = Formula::binary(Scale < 0 ? BO_Sub : BO_Add, Sum, Product);
    else
      Sum = Scale < 0 ? Formula(Kind::Negate, Product) : Product;
  }
  return Sum;
}

bool Symbols::canEvaluate(const Polynomial &Value) const {
  assert(!varies(Value));
  return llvm::all_of(Value.symbols(), [&](SymbolId Id) {
    return Table[Id]->Value.canEvaluate();
  });
}

/// Moves the negative terms across: `n - m - 1 >= 0` becomes `n > m`.
Test Symbols::testAtLeastZero(const Polynomial &Value) const {
  Polynomial Added, Subtracted;
  for (const auto &[Factors, Scale] : Value.terms()) {
    if (Factors.empty())
      continue;
    Polynomial Term = std::abs(Scale);
    for (SymbolId Id : Factors)
      Term = Term * Polynomial::of(Id);
    Polynomial &Side = Scale > 0 ? Added : Subtracted;
    Side = Side + Term;
  }
  int64_t Offset = Value.constantTerm();
  bool IsStrict = Offset == -1;
  Offset += IsStrict;
  auto Compare = [&](BinaryOperatorKind Opcode, const Polynomial &Left,
                     const Polynomial &Right) {
    return Test::atRunTime(
        Formula::binary(Opcode, formula(Left), formula(Right)));
  };
  if (Added == 0)
    return Compare(IsStrict ? BO_LT : BO_LE, Subtracted, Offset);
  return Compare(IsStrict ? BO_GT : BO_GE, Added, Subtracted - Offset);
}

Test Symbols::testNegative(const Polynomial &Value) const {
  Formula Opposite = testAtLeastZero(Value).formula();
  return Test::atRunTime(
      Formula::binary(BinaryOperator::negateComparisonOp(Opposite.opcode()),
                      Opposite.operands()[0], Opposite.operands()[1]));
}

Test Symbols::precondition(ArrayRef<Formula> Formulas) {
  std::vector<const Expr *> Pointers;
  for (const Formula &Each : Formulas)
    for (const Expr *Operand : Each.expressions())
      findFollowedPointers(Operand, Pointers);
  Test Result = true;
  for (const Expr *Pointer : Pointers)
    Result = Result & Test::atRunTime(leafAsWritten(Pointer));
  return Result;
}

bool Symbols::proves(const Polynomial &NonNegative, const Facts &Known) const {
  if (std::optional<int64_t> Constant = NonNegative.constant())
    return *Constant >= 0;
  // Rewrites the claim over symbols that start from zero.
  Polynomial Shifted = NonNegative;
  std::map<SymbolId, int64_t> Floors;
  for (const Polynomial &Fact : Known) {
    if (NonNegative.excessOver(Fact) >= 0)
      return true;
    int64_t Floor = -Fact.constantTerm();
    if (std::optional<SymbolId> Id = (Fact + Floor).symbol()) {
      int64_t &Best = Floors.try_emplace(*Id, Floor).first->second;
      Best = std::max(Best, Floor);
    }
  }
  for (SymbolId Id : NonNegative.symbols()) {
    if (!varies(Id) && Table[Id]->Least)
      Floors.try_emplace(Id, Table[Id]->Least->constantTerm());
    if (!varies(Id) && Table[Id]->Range.Least == 0)
      Floors.try_emplace(Id, 0);
    if (!Floors.contains(Id))
      return false;
    Shifted = Shifted.substitute(Id, Polynomial::of(Id) + Floors[Id]);
  }
  return !Shifted.mentions(Polynomial::Anything) &&
         llvm::all_of(Shifted.terms(),
                      [](const auto &Term) { return Term.Scale > 0; });
}

bool Symbols::provesByRanges(const Polynomial &NonNegative) const {
  // Its 64 bits of precision hold each bound exactly.
  using Wide = long double;
  Wide Sum = 0;
  for (const auto &[Factors, Scale] : NonNegative.terms()) {
    Wide Low = Scale, High = Scale;
    for (SymbolId Id : Factors) {
      const Interval &Range = Table[Id]->Range;
      std::tie(Low, High) =
          std::minmax({Low * Range.Least, Low * Range.Greatest,
                       High * Range.Least, High * Range.Greatest});
    }
    Sum += Low;
  }
  return Sum >= 0;
}

Test Symbols::require(const Polynomial &NonNegative, const Facts &Known) const {
  if (proves(NonNegative, Known))
    return true;
  if (varies(NonNegative) || proves(-NonNegative - 1, Known) ||
      (endsNegative(NonNegative) && NonNegative.constantTerm() < 8) ||
      !canEvaluate(NonNegative))
    return false;
  return testAtLeastZero(NonNegative);
}

std::optional<Polynomial> Symbols::boundOfCases(End Which, SymbolId Id,
                                                const Facts &Known,
                                                Test &Assumed) {
  std::optional<Polynomial> Result;
  for (const auto &[When, Value] : Table[Id]->Cases) {
    std::optional<Polynomial> Bound = bound(Which, Value, Known, Assumed);
    if (!Bound)
      return std::nullopt;
    Result = Result ? extreme(Which, *Result, *Bound) : Bound;
  }
  return Result;
}

std::optional<Polynomial> Symbols::bound(End Which, Polynomial Value,
                                         const Facts &Known, Test &Assumed,
                                         SymbolId Keep) {
  while (std::optional<SymbolId> Id = innermost(Value)) {
    if (*Id == Polynomial::Anything || !spend(8 + Known.size() / 2))
      return std::nullopt;
    if (*Id <= Keep)
      break;
    Polynomial Scale = Value.coefficient(*Id);
    if (Scale.mentions(*Id))
      return std::nullopt;
    bool Rises = Scale.constant() ? *Scale.constant() > 0 : !falls(Scale);
    auto Require = [&](const Polynomial &NonNegative) {
      std::optional<Polynomial> Least =
          bound(End::Least, NonNegative, Known, Assumed);
      Assumed = Assumed & (Least ? require(*Least, Known) : Test(false));
    };
    Require(Rises ? Scale : -Scale);
    const Symbol &Varying = *Table[*Id];
    Require(Varying.Provided);
    bool NeedsLeast = Rises == (Which == End::Least);
    std::optional<Polynomial> Limit =
        NeedsLeast ? Varying.Least : Varying.Greatest;
    if (!Limit)
      Limit = boundOfCases(NeedsLeast ? End::Least : End::Greatest, *Id, Known,
                           Assumed);
    if (!Limit || Assumed.isFalse())
      return std::nullopt;
    Value = Value.substitute(*Id, *Limit);
  }
  return Value;
}

} // namespace offloadcc
