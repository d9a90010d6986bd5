// Integer polynomials over numbered symbols.
#ifndef OFFLOADCC_SUPPORT_POLYNOMIAL_H
#define OFFLOADCC_SUPPORT_POLYNOMIAL_H

#include "llvm/ADT/SmallVector.h"
#include <array>
#include <compare>
#include <cstdint>
#include <optional>

namespace offloadcc {

using SymbolId = unsigned;

/// The factors of a term, in descending order.
class Monomial {
public:
  static constexpr unsigned MaxDegree = 8;
  using value_type = SymbolId;

  const SymbolId *begin() const { return Factors.data(); }
  const SymbolId *end() const { return begin() + Degree; }
  unsigned size() const { return Degree; }
  bool empty() const { return Degree == 0; }
  // NOLINTNEXTLINE(readability-identifier-naming): for std::back_inserter.
  void push_back(SymbolId Factor) { Factors[Degree++] = Factor; }

  bool operator==(const Monomial &) const = default;
  auto operator<=>(const Monomial &Other) const {
    return std::lexicographical_compare_three_way(begin(), end(), Other.begin(),
                                                  Other.end());
  }

private:
  std::array<SymbolId, MaxDegree> Factors{};
  unsigned Degree = 0;
};

/// The usual subscript takes no allocation.
class Polynomial {
public:
  struct Term {
    Monomial Factors;
    int64_t Scale;

    friend auto operator<=>(const Term &, const Term &) = default;
  };
  /// Stands for any value at all: a result that overflowed or grew too long.
  static constexpr SymbolId Anything = 0;

  Polynomial(int64_t Constant = 0) {
    if (Constant)
      Terms.push_back({{}, Constant});
  }
  static Polynomial of(SymbolId Symbol) {
    Polynomial Result = 1;
    Result.Terms.front().Factors.push_back(Symbol);
    return Result;
  }

  std::optional<int64_t> constant() const {
    if (Terms.empty() || Terms.back().Factors.empty())
      return constantTerm();
    return std::nullopt;
  }
  int64_t constantTerm() const {
    return !Terms.empty() && Terms[0].Factors.empty() ? Terms[0].Scale : 0;
  }
  /// The symbol that this is, alone.
  std::optional<SymbolId> symbol() const {
    if (Terms.size() == 1 && Terms[0].Factors.size() == 1 &&
        Terms[0].Scale == 1)
      return *Terms[0].Factors.begin();
    return std::nullopt;
  }
  /// In ascending order.
  llvm::SmallVector<SymbolId, 8> symbols() const;
  bool mentions(SymbolId Symbol) const;
  /// In ascending order of their factors. No scale is 0.
  const llvm::SmallVectorImpl<Term> &terms() const { return Terms; }

  /// This less \p Other, if that is a constant.
  std::optional<int64_t> excessOver(const Polynomial &Other) const;
  /// The quotient and the remainder.
  std::pair<Polynomial, Polynomial> divide(const Polynomial &Divisor) const;
  Polynomial coefficient(SymbolId Symbol) const {
    return divide(of(Symbol)).first;
  }
  Polynomial substitute(SymbolId Symbol, const Polynomial &Value) const;

  friend Polynomial operator+(Polynomial Left, const Polynomial &Right);
  friend Polynomial operator*(const Polynomial &Left, const Polynomial &Right);
  friend Polynomial operator-(const Polynomial &Left, const Polynomial &Right) {
    return Left + -Right;
  }
  Polynomial operator-() const;
  friend bool operator==(const Polynomial &Left, const Polynomial &Right) {
    return Left.Terms == Right.Terms;
  }
  friend auto operator<=>(const Polynomial &Left, const Polynomial &Right) {
    return std::lexicographical_compare_three_way(
        Left.Terms.begin(), Left.Terms.end(), Right.Terms.begin(),
        Right.Terms.end());
  }

private:
  bool add(const Term &More);

  llvm::SmallVector<Term, 2> Terms;
};

} // namespace offloadcc

#endif
