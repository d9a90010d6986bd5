#include "offloadcc/Support/Polynomial.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <functional>

namespace offloadcc {

constexpr size_t MaxTerms = 64;

/// False if the result cannot be held. Anything absorbs its sum, or two
/// unknown values could cancel.
bool Polynomial::add(const Term &More) {
  Term *Sum = std::ranges::lower_bound(Terms, More.Factors, {}, &Term::Factors);
  if (Sum == Terms.end() || Sum->Factors != More.Factors)
    Sum = Terms.insert(Sum, {More.Factors, 0});
  bool Overflowed =
      __builtin_add_overflow(Sum->Scale, More.Scale, &Sum->Scale) ||
      Sum->Scale == INT64_MIN;
  if (Sum->Scale == 0)
    Terms.erase(Sum);
  return !Overflowed && Terms.size() <= MaxTerms &&
         (More.Factors.empty() || More.Factors.end()[-1] != Anything);
}

llvm::SmallVector<SymbolId, 8> Polynomial::symbols() const {
  llvm::SmallVector<SymbolId, 8> Result;
  for (const Term &Each : Terms)
    for (SymbolId Factor : Each.Factors)
      if (SymbolId *Place = std::ranges::lower_bound(Result, Factor);
          Place == Result.end() || *Place != Factor)
        Result.insert(Place, Factor);
  return Result;
}

bool Polynomial::mentions(SymbolId Symbol) const {
  return llvm::any_of(Terms, [&](const Term &Each) {
    return llvm::is_contained(Each.Factors, Symbol);
  });
}

std::optional<int64_t> Polynomial::excessOver(const Polynomial &Other) const {
  auto Symbolic = [](const Polynomial &Value) {
    return llvm::ArrayRef(Value.Terms).drop_front(Value.constantTerm() != 0);
  };
  int64_t Excess;
  if (Symbolic(*this) != Symbolic(Other) || mentions(Anything) ||
      __builtin_sub_overflow(constantTerm(), Other.constantTerm(), &Excess) ||
      Excess == INT64_MIN)
    return std::nullopt;
  return Excess;
}

Polynomial Polynomial::operator-() const {
  if (mentions(Anything) || constantTerm() == INT64_MIN)
    return of(Anything);
  Polynomial Negated = *this;
  for (Term &Each : Negated.Terms)
    Each.Scale = -Each.Scale;
  return Negated;
}

std::pair<Polynomial, Polynomial>
Polynomial::divide(const Polynomial &Divisor) const {
  Polynomial Quotient, Remainder, Rest = *this;
  if (Divisor.Terms.empty())
    return {0, Rest};
  const Term &Leading = Divisor.Terms.back();
  while (!Rest.Terms.empty()) {
    const Term &Highest = Rest.Terms.back();
    if (Rest.mentions(Anything))
      return {Rest, Rest};
    if (Highest.Scale / Leading.Scale != 0 &&
        std::ranges::includes(Highest.Factors, Leading.Factors,
                              std::greater())) {
      Polynomial Times = Highest.Scale / Leading.Scale;
      std::ranges::set_difference(Highest.Factors, Leading.Factors,
                                  std::back_inserter(Times.Terms[0].Factors),
                                  std::greater());
      Quotient = Quotient + Times;
      Rest = Rest - Times * Divisor;
    } else {
      Remainder.add(Rest.Terms.pop_back_val());
    }
  }
  return {Quotient, Remainder};
}

Polynomial Polynomial::substitute(SymbolId Symbol,
                                  const Polynomial &Value) const {
  Polynomial Result;
  for (const auto &[Factors, Scale] : Terms) {
    Polynomial Product = Scale;
    for (SymbolId Factor : Factors)
      Product = Product * (Factor == Symbol ? Value : of(Factor));
    Result = Result + Product;
  }
  return Result;
}

Polynomial operator+(Polynomial Left, const Polynomial &Right) {
  if (Left.symbol() == Polynomial::Anything)
    return Left;
  for (const Polynomial::Term &Each : Right.Terms)
    if (!Left.add(Each))
      return Polynomial::of(Polynomial::Anything);
  return Left;
}

Polynomial operator*(const Polynomial &Left, const Polynomial &Right) {
  Polynomial Product;
  for (const Polynomial::Term &A : Left.Terms)
    for (const Polynomial::Term &B : Right.Terms) {
      Polynomial::Term Both{};
      if (A.Factors.size() + B.Factors.size() > Monomial::MaxDegree ||
          __builtin_mul_overflow(A.Scale, B.Scale, &Both.Scale))
        return Polynomial::of(Polynomial::Anything);
      std::ranges::merge(A.Factors, B.Factors, std::back_inserter(Both.Factors),
                         std::greater());
      if (!Product.add(Both))
        return Polynomial::of(Polynomial::Anything);
    }
  return Product;
}

} // namespace offloadcc
