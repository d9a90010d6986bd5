#include "offloadcc/Analysis/Polynomial.h"
#include <algorithm>
#include <functional>

namespace offloadcc {

constexpr size_t MaxTerms = 64, MaxDegree = 8;

Polynomial::Polynomial(int64_t Constant) { add({}, Constant); }

Polynomial Polynomial::of(SymbolId Symbol) {
  Polynomial Result;
  Result.Terms[{Symbol}] = 1;
  return Result;
}

/// False if the result cannot be held. Anything absorbs its sum, or two
/// unknown values could cancel.
bool Polynomial::add(const Monomial &Factors, int64_t Coefficient) {
  int64_t &Sum = Terms[Factors];
  bool Overflowed =
      __builtin_add_overflow(Sum, Coefficient, &Sum) || Sum == INT64_MIN;
  if (Sum == 0)
    Terms.erase(Factors);
  return !Overflowed && Terms.size() <= MaxTerms &&
         Factors.size() <= MaxDegree &&
         (Factors.empty() || Factors.back() != Anything);
}

std::optional<int64_t> Polynomial::constant() const {
  if (Terms.empty() || Terms.rbegin()->first.empty())
    return constantTerm();
  return std::nullopt;
}

int64_t Polynomial::constantTerm() const {
  auto Found = Terms.find({});
  return Found == Terms.end() ? 0 : Found->second;
}

std::optional<SymbolId> Polynomial::symbol() const {
  if (Terms.size() == 1 && Terms.begin()->first.size() == 1 &&
      Terms.begin()->second == 1)
    return Terms.begin()->first.front();
  return std::nullopt;
}

std::set<SymbolId> Polynomial::symbols() const {
  std::set<SymbolId> Result;
  for (const auto &[Factors, Coefficient] : Terms)
    Result.insert(Factors.begin(), Factors.end());
  return Result;
}

std::pair<Polynomial, Polynomial>
Polynomial::divide(const Polynomial &Divisor) const {
  Polynomial Quotient, Remainder, Rest = *this;
  if (Divisor.Terms.empty())
    return {0, Rest};
  const auto &[Leading, Scale] = *Divisor.Terms.rbegin();
  while (!Rest.Terms.empty()) {
    auto [Factors, Coefficient] = *Rest.Terms.rbegin();
    if (Rest.mentions(Anything))
      return {Rest, Rest};
    Polynomial Term;
    if (Coefficient / Scale != 0 &&
        std::ranges::includes(Factors, Leading, std::greater())) {
      Monomial Others;
      std::ranges::set_difference(Factors, Leading, std::back_inserter(Others),
                                  std::greater());
      Term.add(Others, Coefficient / Scale);
      Quotient = Quotient + Term;
      Rest = Rest - Term * Divisor;
    } else {
      Remainder.add(Factors, Coefficient);
      Rest.Terms.erase(Factors);
    }
  }
  return {Quotient, Remainder};
}

Polynomial Polynomial::substitute(SymbolId Symbol,
                                  const Polynomial &Value) const {
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Terms) {
    Polynomial Term = Coefficient;
    for (SymbolId Factor : Factors)
      Term = Term * (Factor == Symbol ? Value : of(Factor));
    Result = Result + Term;
  }
  return Result;
}

Polynomial operator+(Polynomial Left, const Polynomial &Right) {
  if (Left.symbol() == Polynomial::Anything)
    return Left;
  for (const auto &[Factors, Coefficient] : Right.Terms)
    if (!Left.add(Factors, Coefficient))
      return Polynomial::of(Polynomial::Anything);
  return Left;
}

Polynomial operator*(const Polynomial &Left, const Polynomial &Right) {
  Polynomial Product;
  for (const auto &[LeftFactors, LeftScale] : Left.Terms)
    for (const auto &[RightFactors, RightScale] : Right.Terms) {
      Polynomial::Monomial Factors;
      std::ranges::merge(LeftFactors, RightFactors, std::back_inserter(Factors),
                         std::greater());
      int64_t Scale;
      if (__builtin_mul_overflow(LeftScale, RightScale, &Scale) ||
          !Product.add(Factors, Scale))
        return Polynomial::of(Polynomial::Anything);
    }
  return Product;
}

} // namespace offloadcc
