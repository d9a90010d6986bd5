#include "Subscripts.h"

namespace offloadcc {

using End = Symbols::End;

/// The most by which \p A may exceed \p B, each in an iteration of its own.
std::optional<Polynomial> SubscriptComparison::widestGap(const Polynomial &A,
                                                         const Polynomial &B,
                                                         Test &Assumed) {
  std::optional<Polynomial> High =
                                Table.bound(End::Greatest, A, Known, Assumed),
                            Low = Table.bound(End::Least, B, Known, Assumed);
  if (!High || !Low)
    return std::nullopt;
  return *High - *Low;
}

Test SubscriptComparison::rangesApart(const Polynomial &A,
                                      const Polynomial &B) {
  auto Below = [&](const Polynomial &Low, const Polynomial &High) {
    Test Assumed = true;
    std::optional<Polynomial> Gap = widestGap(Low, High, Assumed);
    return Gap ? Assumed & Table.require(-*Gap - 1, Known) : Test(false);
  };
  return Below(A, B) | Below(B, A);
}

/// One iteration moves both further than they spread within it. With \p Moving,
/// the bounds of inner loops may move with the index, as those of a tile do.
Test SubscriptComparison::stridesApart(const Polynomial &A, const Polynomial &B,
                                       bool Moving) {
  Test Assumed = true;
  std::vector<Polynomial> Ends;
  for (const Polynomial *Subscript : {&A, &B})
    for (End Which : {End::Least, End::Greatest}) {
      std::optional<Polynomial> Bound =
          Moving ? Table.bound(Which, *Subscript, Known, Assumed, Index)
                 : *Subscript;
      if (!Bound)
        return false;
      Ends.push_back(*Bound);
    }
  Polynomial Scale = Ends[0].coefficient(Index);
  if (Scale == 0 || Table.varies(Scale))
    return false;
  for (Polynomial &Bound : Ends)
    Bound = Bound - Scale * Polynomial::of(Index);
  std::optional<Polynomial> Ahead = widestGap(Ends[1], Ends[2], Assumed),
                            Behind = widestGap(Ends[3], Ends[0], Assumed);
  if (!Ahead || !Behind)
    return false;
  Polynomial Stride = Scale * *Table[Index].Step;
  // The two are a fixed distance apart, which no number of steps covers.
  if (Stride.constant() && Ahead->constant() && *Ahead == -*Behind &&
      *Ahead->constant() % *Stride.constant() != 0)
    return Assumed;
  auto Exceeds = [&](const Polynomial &Magnitude) {
    return Table.require(Magnitude - *Ahead - 1, Known) &
           Table.require(Magnitude - *Behind - 1, Known);
  };
  return Assumed & (Exceeds(Stride) | Exceeds(-Stride));
}

/// Reads `j * n + i` as two digits. If the low digits are less than the radix
/// apart, the subscripts are equal only where both digits are.
Test SubscriptComparison::digitsDiffer(const Polynomial &A, const Polynomial &B,
                                       const Polynomial &Radix,
                                       unsigned Depth) {
  auto Split = [&](const Polynomial &Subscript) {
    Polynomial High, Low, Fixed = Subscript;
    for (SymbolId Id : Subscript.symbols()) {
      if (!Table.varies(Id))
        continue;
      Polynomial Term = Fixed.coefficient(Id) * Polynomial::of(Id);
      auto [Quotient, Remainder] = Term.divide(Radix);
      if (Remainder == 0)
        High = High + Quotient;
      else
        Low = Low + Term;
      Fixed = Fixed - Term;
    }
    return std::tuple(High, Low, Fixed);
  };
  auto [HighA, LowA, FixedA] = Split(A);
  auto [HighB, LowB, FixedB] = Split(B);
  auto [Carry, Offset] = (FixedA - FixedB).divide(Radix);
  HighA = HighA + Carry;
  LowA = LowA + Offset;

  Test Assumed = true;
  std::optional<Polynomial> Ahead = widestGap(LowA, LowB, Assumed),
                            Behind = widestGap(LowB, LowA, Assumed);
  if (!Ahead || !Behind)
    return false;
  Assumed = Assumed & Table.require(Radix - *Ahead - 1, Known) &
            Table.require(Radix - *Behind - 1, Known);
  if (Assumed.isFalse())
    return false;
  return Assumed &
         (differ(LowA, LowB, Depth + 1) | differ(HighA, HighB, Depth + 1));
}

Test SubscriptComparison::differ(const Polynomial &A, const Polynomial &B,
                                 unsigned Depth) {
  Test Result = stridesApart(A, B, /*Moving=*/true);
  if (!Result.isTrue())
    Result = Result | stridesApart(A, B, /*Moving=*/false);
  if (!Result.isTrue() && A != B)
    Result = Result | rangesApart(A, B);
  std::set<Polynomial> Radixes;
  for (SymbolId Id : A.symbols())
    if (Polynomial Scale = A.coefficient(Id);
        Table.varies(Id) && !Table.varies(Scale) && Scale != 1 && Scale != -1)
      Radixes.insert(Scale.terms().back().Scale < 0 ? -Scale : Scale);
  for (const Polynomial &Radix : Radixes)
    if (!Result.isTrue() && Depth < 3)
      if (Test Digits = digitsDiffer(A, B, Radix, Depth);
          Digits.isTrue() || Result.isFalse() || Depth == 0)
        Result = Result | Digits;
  return Result;
}

} // namespace offloadcc
