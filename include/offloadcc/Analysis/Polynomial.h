// Integer polynomials over numbered symbols.
#ifndef OFFLOADCC_ANALYSIS_POLYNOMIAL_H
#define OFFLOADCC_ANALYSIS_POLYNOMIAL_H

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace offloadcc {

using SymbolId = unsigned;

class Polynomial {
public:
  /// The factors of a term, in descending order.
  using Monomial = std::vector<SymbolId>;
  /// Stands for any value at all: a result that overflowed or grew too long.
  static constexpr SymbolId Anything = 0;

  Polynomial(int64_t Constant = 0);
  static Polynomial of(SymbolId Symbol);

  std::optional<int64_t> constant() const;
  int64_t constantTerm() const;
  /// The symbol that this is, alone.
  std::optional<SymbolId> symbol() const;
  std::set<SymbolId> symbols() const;
  bool mentions(SymbolId Symbol) const { return symbols().contains(Symbol); }
  const std::map<Monomial, int64_t> &terms() const { return Terms; }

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
  Polynomial operator-() const { return *this * -1; }
  friend auto operator<=>(const Polynomial &, const Polynomial &) = default;

private:
  bool add(const Monomial &Factors, int64_t Coefficient);

  std::map<Monomial, int64_t> Terms;
};

} // namespace offloadcc

#endif
