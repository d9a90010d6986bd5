// What is known about the integers in a piece of code, and the formulas that
// compute them.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_SYMBOLS_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_SYMBOLS_H

#include "offloadcc/Analysis/Symbolic/Paths.h"
#include "offloadcc/Analysis/Symbolic/Test.h"
#include <deque>
#include <map>
#include <variant>

namespace clang {
class FieldDecl;
class Type;
class VarDecl;
} // namespace clang

namespace offloadcc {

struct Interval {
  int64_t Least = INT64_MIN, Greatest = INT64_MAX;

  bool contains(const Interval &Other) const {
    return Least <= Other.Least && Other.Greatest <= Greatest;
  }
};

struct Symbol {
  /// Computes a value that is the same throughout the code. Empty if it varies.
  Formula Value = {};
  /// Nothing, or bounds in terms of earlier symbols.
  std::optional<Polynomial> Least = {}, Greatest = {};
  /// The bounds hold only where this is at least zero.
  Polynomial Provided = 0;
  /// For the index of a loop, its signed step.
  std::optional<Polynomial> Step = {};
  bool Descends = false;
  /// For the result of `?:`, `min` and `max`: each value, and when it is taken.
  std::vector<std::pair<Paths, Polynomial>> Cases = {};
  /// Whether it follows from indices and counters, and not from stored data.
  bool FromIndex = true;
  /// What its type allows.
  Interval Range = {};
};

/// A place that is the same throughout the code, such as `s->rows[n]`.
struct FixedPlace {
  Formula Base;
  /// The index and the member of each Selector.
  std::vector<std::pair<Polynomial, const clang::FieldDecl *>> Steps;
  int64_t BaseClassOffset;

  friend auto operator<=>(const FixedPlace &, const FixedPlace &) = default;
};

/// The address of a fixed place, cast to another type.
struct CastAddress {
  FixedPlace Place;
  const clang::Type *To;

  friend auto operator<=>(const CastAddress &, const CastAddress &) = default;
};

struct ThisPointer {
  friend auto operator<=>(ThisPointer, ThisPointer) = default;
};

/// What a leaf stands for, however the code spells it. A FixedPlace stands for
/// the value that is stored there.
using LeafKey =
    std::variant<const clang::VarDecl *, ThisPointer, FixedPlace, CastAddress>;

/// The table of symbols for the polynomials of one analysis.
class Symbols {
public:
  enum class End { Least, Greatest };

  Symbols() { unknown(/*FromIndex=*/true); }
  Symbols(const Symbols &) = delete;

  const Symbol &operator[](SymbolId Id) const { return *Table[Id]; }
  Polynomial add(Symbol New);
  Polynomial unknown(bool FromIndex);
  /// Equal formulas give the same symbol. \p Value has IndexType.
  Polynomial invariant(const Formula &Value, Interval Range = {});
  Polynomial quotient(const Polynomial &Dividend, const Polynomial &Divisor);
  Polynomial extreme(End Which, const Polynomial &A, const Polynomial &B);

  bool varies(SymbolId Id) const { return Table[Id]->Value.empty(); }
  bool varies(const Polynomial &Value) const;
  bool fromIndex(const Polynomial &Value) const;
  /// The newest symbol that varies.
  std::optional<SymbolId> innermost(const Polynomial &Value) const;

  /// The leaf for \p Key. It can be evaluated once some call has given a
  /// \p Spelling, which may be null.
  Formula leaf(const LeafKey &Key, const clang::Expr *Spelling);
  /// A leaf for \p E as it is written, whatever it stands for.
  Formula leafAsWritten(const clang::Expr *E);
  /// Gives a spelling to symbol \p Id, if it is one leaf and has none.
  void respell(SymbolId Id, const clang::Expr *Spelling);

  /// These take polynomials that do not vary.
  Formula formula(const Polynomial &Value) const;
  bool canEvaluate(const Polynomial &Value) const;
  /// Compare \p Value with zero at run time, with no attempt at a proof.
  Test testAtLeastZero(const Polynomial &Value) const;
  Test testNegative(const Polynomial &Value) const;
  /// What must hold before \p Formulas are evaluated: the pointers that they
  /// follow are not null.
  Test precondition(llvm::ArrayRef<Formula> Formulas);

  /// Whether \p NonNegative is at least zero wherever \p Known holds.
  bool proves(const Polynomial &NonNegative, const Facts &Known) const;
  /// The same, from the symbols' types alone.
  bool provesByRanges(const Polynomial &NonNegative) const;
  /// True if proves() is, and otherwise a test at run time. False if there can
  /// be no test, or if only tiny or negative sizes could pass it.
  Test require(const Polynomial &NonNegative, const Facts &Known) const;
  /// A bound of \p Value in which nothing newer than \p Keep varies. It may be
  /// loose, and holds if \p Assumed does.
  std::optional<Polynomial> bound(End Which, Polynomial Value,
                                  const Facts &Known, Test &Assumed,
                                  SymbolId Keep = Polynomial::Anything);

  /// Sets the budget of the analysis that uses these symbols. A step is about
  /// the work of evaluating one operator.
  void allow(size_t Steps) { StepsLeft = Steps; }
  /// False once the budget is used up. The caller's answer is then "unknown".
  bool spend(size_t Steps) {
    StepsLeft -= std::min(StepsLeft, Steps);
    return !isExhausted();
  }
  bool isExhausted() const { return StepsLeft == 0; }

private:
  std::optional<Polynomial> boundOfCases(End Which, SymbolId Id,
                                         const Facts &Known, Test &Assumed);
  Formula newLeaf() { return Formula::leaf(LeafCount++); }

  /// Most symbols are unknown values, which share a description.
  std::vector<Symbol *> Table;
  std::deque<Symbol> Described;
  Symbol OfIndex, OfData{.FromIndex = false};
  std::map<Formula, Polynomial> Invariants;
  std::map<LeafKey, Formula> Leaves;
  /// By the expression, or by the declaration that it names.
  std::map<const void *, Formula> LeavesAsWritten;
  size_t LeafCount = 0;
  size_t StepsLeft = 200000;
};

} // namespace offloadcc

#endif
