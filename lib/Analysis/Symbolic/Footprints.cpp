#include "Footprints.h"
#include "offloadcc/Analysis/Symbolic/Extent.h"

using namespace clang;

namespace offloadcc {
namespace {

using End = Symbols::End;
using Kind = Formula::Kind;

/// `a[i][j]` where each `a[i]` is a pointer.
bool isJagged(const Place &Where) {
  auto Follows = [](const Selector &Part) {
    return Part.Kind == Selector::Follow;
  };
  return llvm::count_if(Where.Selectors, Follows) == 1 &&
         Follows(Where.Selectors[1]);
}

} // namespace

Facts fixedFactsOf(const Symbols &Table, const Access &One) {
  Facts Known = One.facts();
  std::erase_if(Known,
                [&](const Polynomial &Fact) { return Table.varies(Fact); });
  return Known;
}

bool isLoneScalar(const Symbols &Table, const Access &One) {
  const Place &Where = One.Where;
  if (Where.scalarVariable())
    return Where.From->Object;
  const FieldDecl *Field = Where.From ? Where.Selectors.back().Field : nullptr;
  return Field && Field->getType()->isScalarType() &&
         llvm::none_of(Where.Selectors, [&](const Selector &Part) {
           return Table.varies(Part.Index) ||
                  (Part.Field && Part.Field->getParent()->isUnion());
         });
}

Footprints::Footprints(const Program &P, Symbols &Table,
                       ArrayRef<const Access *> Accesses)
    : P(P), Table(Table) {
  for (const Access *One : Accesses) {
    Groups[groupOf(*One)].push_back(One);
    WritesPointers |= One->Writes && !One->Type->isArithmeticType();
  }
}

/// The half-open range of the subscripts of \p Members in one dimension.
std::optional<std::pair<Polynomial, Polynomial>>
Footprints::range(ArrayRef<const Access *> Members, unsigned Dimension,
                  Test &Assumed) {
  std::optional<std::pair<Polynomial, Polynomial>> Whole;
  for (const Access *One : Members) {
    const std::vector<Selector> &Parts = One->Where.Selectors;
    if (Parts.size() <= Dimension || One->Where.Flattened)
      return std::nullopt;
    Facts Known = fixedFactsOf(Table, *One);
    Assumed = Assumed & One->Assumed;
    auto Low = Table.bound(End::Least, Parts[Dimension].Index, Known, Assumed);
    auto High =
        Table.bound(End::Greatest, Parts[Dimension].Index, Known, Assumed);
    if (!Low || !High)
      return std::nullopt;
    Whole = {Whole ? Table.extreme(End::Least, Whole->first, *Low) : *Low,
             Whole ? Table.extreme(End::Greatest, Whole->second, *High)
                   : *High};
    if (Table.varies(Whole->first) || Table.varies(Whole->second))
      return std::nullopt;
  }
  Whole->second = Whole->second + 1;
  return Table.varies(Whole->second - Whole->first) ? std::nullopt : Whole;
}

Footprints::Footprint Footprints::measure(ArrayRef<const Access *> Members) {
  const Origin &From = *Members.front()->Where.From;
  Test Assumed = true;
  if (!groupOf(*Members.front()).second) {
    auto Element = [&](const Formula &Array, const Polynomial &Index) {
      return Formula(Kind::ElementOffset, {Array, Table.formula(Index)});
    };
    if (auto Whole = range(Members, 0, Assumed))
      return {Assumed, Element(From.Address, Whole->first),
              Element(From.Address, Whole->second)};
    if (From.Object && From.Object->getType()->isConstantArrayType()) {
      Formula Array(Kind::AddressOf, From.Address);
      return {true, Array, Element(Array, 1)};
    }
    return {};
  }
  // The test reads the table, so it must keep to the entries that the loop
  // does.
  std::vector<Subscript> Rows;
  for (const Access *One : Members) {
    if (!isJagged(One->Where))
      return {};
    Rows.push_back({One->Where.Selectors[0].Index, One->When});
  }
  std::optional<Extent> Used = exactExtent(Table, Rows);
  auto Columns = range(Members, 2, Assumed);
  if (!Used || !Columns || WritesPointers)
    return {};
  Formula ElementSize(
      Kind::SizeOf,
      Formula(Kind::FirstElement, Formula(Kind::FirstElement, From.Address)));
  auto OfRows = [&](Kind Which, const Polynomial &Elements) {
    return Formula(
        Which, {From.Address, Used->Start, Used->Length,
                Elements == 0 ? Formula::constant(0)
                              : Formula::binary(BO_Mul, Table.formula(Elements),
                                                ElementSize)});
  };
  auto [First, Past] = *Columns;
  return {Assumed, OfRows(Kind::LowestRow, First),
          OfRows(Kind::HighestRow, Past),
          Test::atRunTime(OfRows(Kind::RowsApart, Past - First))};
}

const Footprints::Footprint &Footprints::footprint(const Access &Member) {
  auto [Entry, IsNew] = Measured.try_emplace(groupOf(Member));
  if (IsNew)
    if (Footprint Whole = measure(Groups[groupOf(Member)]);
        Whole.Begin.canEvaluate() && Whole.End.canEvaluate() &&
        Whole.Assumed.canEvaluate())
      Entry->second = Whole;
  return Entry->second;
}

Test Footprints::areDisjoint(const Access &A, const Access &B) {
  const Footprint &First = footprint(A), &Second = footprint(B);
  Test Assumed = First.Assumed & Second.Assumed;
  if (Assumed.isFalse())
    return false;
  // One order for both ways of asking, so that the test is made once.
  auto [Low, High] = std::minmax(
      {std::pair(First.Begin, First.End), std::pair(Second.Begin, Second.End)});
  return Assumed &
         Test::atRunTime({Kind::Disjoint,
                          {Low.first, Low.second, High.first, High.second}});
}

Test Footprints::rowsAreApart(const Access &Member) {
  const Footprint &Rows = footprint(Member);
  return Rows.Assumed & Rows.RowsApart;
}

Formula Footprints::addressOf(const Access &One) const {
  if (const Expr *Spelling = One.Leaf.empty() ? nullptr : One.Leaf.expression();
      Spelling && Spelling->isGLValue() && !Spelling->refersToBitField())
    return {Kind::AddressOf, One.Leaf};
  // The member may be private.
  int64_t Offset = 0;
  for (const Selector &Part : One.Where.Selectors)
    if (Part.Field)
      Offset +=
          *Part.Index.constant() + P.Context.getFieldOffset(Part.Field) / 8;
    else if (Part.Index != 0)
      return {};
  const Formula &Object = One.Where.From->Address;
  return Object.canEvaluate()
             ? Formula(Kind::ByteOffset, {Object, Formula::constant(Offset)})
             : Formula();
}

Test Footprints::missesScalar(const Access &Other, const Access &Scalar) {
  const Origin &From = *Other.Where.From;
  // A pointer to a struct or to bytes reaches a member from further away.
  bool IsOfItsType = Other.Where.Selectors.size() == 1 &&
                     Other.Type->isScalarType() &&
                     P.Context.getTypeSize(Other.Type) > 8;
  if (!isLoneScalar(Table, Scalar) || Other.Where.followsPointer() ||
      !(IsOfItsType || Scalar.Where.scalarVariable()) ||
      !From.Address.canEvaluate())
    return false;
  Formula Address = addressOf(Scalar);
  if (Address.empty())
    return false;
  // The pointer may be just past the scalar, if it is followed backwards.
  Test Assumed = Other.Assumed;
  std::optional<Polynomial> Least =
      Table.bound(End::Least, Other.Where.Selectors.front().Index,
                  fixedFactsOf(Table, Other), Assumed);
  bool GoesForwards =
      Least && Assumed.isTrue() && Table.proves(*Least, Other.facts());
  int64_t Size = P.Context.getTypeSizeInChars(Scalar.Type).getQuantity();
  return Test::atRunTime(
      {Kind::Outside,
       {From.Address, Address, Formula::constant(Size + !GoesForwards)}});
}

} // namespace offloadcc
