#include "offloadcc/Analysis/Symbolic/Symbols.h"
#include "clang/AST/ExprCXX.h"
#include <fmt/ranges.h>

using namespace clang;

namespace offloadcc {
namespace {

constexpr size_t MaxPaths = 32;

bool isNegativeConstant(const Polynomial &Value) {
  return Value.constant().value_or(0) < 0;
}

Paths limited(std::set<Path> All) {
  if (All.size() <= MaxPaths)
    return Paths(std::move(All));
  return {Path{Paths(std::move(All)).common(), /*Exact=*/false}};
}

/// Whether every term with a symbol is negative.
bool falls(const Polynomial &Value) {
  return llvm::all_of(Value.terms(), [](const auto &Term) {
    return Term.Factors.empty() || Term.Scale < 0;
  });
}

/// Whether it is negative once every symbol is large, as `w - n * w` is.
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

Facts Paths::common() const {
  Facts Common = empty() ? Facts() : begin()->Holds;
  if (size() > 1)
    for (const Path &Way : *this)
      std::erase_if(Common, [&](const Polynomial &Fact) {
        return !Way.Holds.contains(Fact);
      });
  return Common;
}

const Paths &perhaps() {
  static const Paths OnData = {Path{.Holds = {}, .Certain = false}};
  return OnData;
}

const Paths &inexact() {
  static const Paths OnIndex = {Path{{}, /*Exact=*/false}};
  return OnIndex;
}

const Paths &always() {
  static const Paths Unconditional = {Path()};
  return Unconditional;
}

Paths both(const Paths &First, const Paths &Second) {
  if (Second == always())
    return First;
  std::set<Path> Result;
  for (const Path &Before : First)
    for (const Path &After : Second) {
      Path Way{Before.Holds, Before.Exact && After.Exact,
               Before.Certain && After.Certain};
      bool Possible = true;
      for (const Polynomial &Fact : After.Holds) {
        Polynomial Negated = -Fact;
        Possible &= !isNegativeConstant(Fact) &&
                    llvm::none_of(Way.Holds, [&](const Polynomial &Other) {
                      return Other.excessOver(Negated).value_or(0) < 0;
                    });
        if (!Fact.constant())
          Way.Holds.insert(Fact);
      }
      if (Possible)
        Result.insert(std::move(Way));
    }
  return limited(std::move(Result));
}

Paths either(const Paths &First, const Paths &Second) {
  std::set<Path> All(First.begin(), First.end());
  All.insert(Second.begin(), Second.end());
  return All.contains(Path()) ? always() : limited(std::move(All));
}

Test Test::atRunTime(std::string Text) {
  Test Result = true;
  Result.Conjuncts.push_back(std::move(Text));
  return Result;
}

std::string Test::text() const {
  if (Conjuncts.empty())
    return Possible ? "1" : "0";
  return fmt::format("{}", fmt::join(Conjuncts, " && "));
}

Test operator&(Test Left, const Test &Right) {
  if (Left.isFalse() || Right.isFalse())
    return false;
  for (const std::string &Conjunct : Right.Conjuncts)
    if (!llvm::is_contained(Left.Conjuncts, Conjunct))
      Left.Conjuncts.push_back(Conjunct);
  return Left;
}

Test operator|(const Test &Left, const Test &Right) {
  if (Left.isTrue() || Right.isFalse())
    return Left;
  if (Right.isTrue() || Left.isFalse() || Left.Conjuncts == Right.Conjuncts)
    return Right;
  return Test::atRunTime(
      fmt::format("(({}) || ({}))", Left.text(), Right.text()));
}

Polynomial Symbols::add(Symbol New) {
  Table.push_back(&Described.emplace_back(std::move(New)));
  return Polynomial::of(Table.size() - 1);
}

Polynomial Symbols::unknown(bool FromIndex) {
  Table.push_back(FromIndex ? &OfIndex : &OfData);
  return Polynomial::of(Table.size() - 1);
}

Polynomial Symbols::invariant(const std::string &Text, Interval Range) {
  // Nested operations can double the text at each level.
  if (Text.size() > 4096)
    return unknown(true);
  auto [Entry, IsNew] = ByText.try_emplace(Text);
  if (IsNew)
    Entry->second = add({.Text = Text, .FromIndex = false, .Range = Range});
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
  if (Divisor.constant())
    return invariant(fmt::format("({} / {})", text(Dividend), text(Divisor)));
  return invariant(
      fmt::format("({1} ? {0} / {1} : 0)", text(Dividend), text(Divisor)));
}

Polynomial Symbols::extreme(End Which, const Polynomial &A,
                            const Polynomial &B) {
  bool Least = Which == End::Least;
  if (std::optional<int64_t> Gap = A.excessOver(B))
    return (*Gap < 0) == Least ? A : B;
  if (!varies(A) && !varies(B)) {
    Polynomial Result = invariant(
        fmt::format("offloadcc_{}({}, {})", Least ? "least" : "greatest",
                    text(std::min(A, B)), text(std::max(A, B))));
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

std::string Symbols::leaf(const std::string &Key, const Expr *Spelling) {
  auto [Entry, IsNew] = LeafByKey.try_emplace(Key, Leaves.size());
  if (IsNew)
    Leaves.push_back(nullptr);
  if (!Leaves[Entry->second])
    Leaves[Entry->second] = Spelling;
  return '@' + std::to_string(Entry->second) + ';';
}

std::vector<unsigned> Symbols::leavesOf(const std::string &Text) const {
  std::vector<unsigned> Found;
  for (size_t At = Text.find('@'); At != std::string::npos;
       At = Text.find('@', At + 1))
    Found.push_back(std::strtoul(&Text[At + 1], nullptr, 10));
  return Found;
}

void Symbols::respell(const std::string &Text, const Expr *Spelling) {
  if (Text.starts_with("(offloadcc_index)@") && !canEvaluate(Text))
    Leaves[leavesOf(Text).front()] = Spelling;
}

std::vector<std::string> Symbols::leavesIn(const std::string &Text) const {
  std::vector<std::string> Found;
  for (unsigned Leaf : leavesOf(Text))
    Found.push_back(fmt::format("@{};", Leaf));
  return Found;
}

const Expr *Symbols::spellingOf(const std::string &Text) const {
  return Leaves[leavesOf(Text).front()];
}

bool Symbols::canEvaluate(const std::string &Text) const {
  return llvm::all_of(leavesOf(Text),
                      [&](unsigned Leaf) { return Leaves[Leaf] != nullptr; });
}

std::string Symbols::text(const Polynomial &Value) const {
  if (std::optional<SymbolId> Alone = Value.symbol())
    return Table[*Alone]->Text;
  if (std::optional<int64_t> Constant = Value.constant(); Constant >= 0)
    return std::to_string(*Constant);
  std::string Text;
  for (const auto &[Factors, Scale] : llvm::reverse(Value.terms())) {
    std::vector<std::string> Parts;
    if (std::abs(Scale) != 1 || Factors.empty())
      Parts.push_back(std::to_string(std::abs(Scale)));
    for (SymbolId Id : Factors)
      Parts.push_back(Table[Id]->Text);
    if (!Text.empty())
      Text += Scale < 0 ? " - " : " + ";
    else if (Scale < 0)
      Text = "-";
    Text += fmt::format("{}", fmt::join(Parts, " * "));
  }
  return "(" + (Text.empty() ? "0" : Text) + ")";
}

Test Symbols::precondition(const std::string &Text) {
  std::vector<const Expr *> Pointers;
  for (unsigned Leaf : leavesOf(Text))
    findFollowedPointers(Leaves[Leaf], Pointers);
  Test Result = true;
  for (const Expr *Pointer : Pointers) {
    const auto *Use = dyn_cast<DeclRefExpr>(Pointer);
    const void *Key = Use ? static_cast<const void *>(Use->getDecl()) : Pointer;
    Result = Result &
             Test::atRunTime(leaf(fmt::format("followed {}", Key), Pointer));
  }
  return Result;
}

Formula Symbols::formula(const std::string &Text) const {
  Formula Result;
  StringRef Rest = Text;
  for (unsigned Leaf : leavesOf(Text)) {
    auto [Before, After] = Rest.split('@');
    Result.Pieces.insert(Result.Pieces.end(),
                         {Before.str() + "(", Leaves[Leaf], std::string(")")});
    Rest = After.split(';').second;
  }
  Result.Pieces.emplace_back(Rest.str());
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
      !canEvaluate(text(NonNegative)))
    return false;
  return Test::atRunTime(text(NonNegative) + " >= 0");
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
