// What is known about the integers in a piece of code, and how to spell them.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_SYMBOLS_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_SYMBOLS_H

#include "offloadcc/Analysis/Symbolic/Formula.h"
#include "offloadcc/Support/Polynomial.h"
#include <deque>
#include <map>
#include <memory>
#include <set>

namespace offloadcc {

/// Polynomials that are all at least zero.
using Facts = std::set<Polynomial>;

/// One way for control to arrive somewhere.
struct Path {
  Facts Holds;
  /// False if the way also depends on an index in a manner that Holds misses.
  bool Exact = true;
  /// False if it also depends on stored data.
  bool Certain = true;

  friend auto operator<=>(const Path &, const Path &) = default;
};

/// Alternatives. None means never. Copies share them, since each access in a
/// loop has the same.
class Paths {
public:
  Paths(std::initializer_list<Path> All = {}) : Paths(std::set<Path>(All)) {}
  explicit Paths(std::set<Path> All)
      : Ways(std::make_shared<const std::set<Path>>(std::move(All))) {}

  auto begin() const { return Ways->begin(); }
  auto end() const { return Ways->end(); }
  size_t size() const { return Ways->size(); }
  bool empty() const { return Ways->empty(); }
  /// What holds on all of them.
  Facts common() const;

  bool operator==(const Paths &Other) const {
    return Ways == Other.Ways || *Ways == *Other.Ways;
  }
  std::strong_ordering operator<=>(const Paths &Other) const {
    return Ways == Other.Ways ? std::strong_ordering::equal
                              : *Ways <=> *Other.Ways;
  }

private:
  std::shared_ptr<const std::set<Path>> Ways;
};

const Paths &always();
/// The outcome of a test of stored data, and of any other that is not known.
const Paths &perhaps();
const Paths &inexact();
Paths both(const Paths &First, const Paths &Second);
Paths either(const Paths &First, const Paths &Second);

struct Interval {
  int64_t Least = INT64_MIN, Greatest = INT64_MAX;

  bool contains(const Interval &Other) const {
    return Least <= Other.Least && Other.Greatest <= Greatest;
  }
};

struct Symbol {
  /// For a value that is the same throughout the code. Empty if it varies.
  std::string Text = {};
  /// Nothing, or bounds in terms of earlier symbols.
  std::optional<Polynomial> Least = {}, Greatest = {};
  /// The bounds hold only where this is at least zero.
  Polynomial Provided = 0;
  /// For the index of a loop, its signed step.
  std::optional<Polynomial> Step = {};
  bool Descends = false;
  /// For the result of `?:` and its kin.
  std::vector<std::pair<Paths, Polynomial>> Cases = {};
  /// Whether it follows from indices and counters, and not from stored data.
  bool FromIndex = true;
  /// What its type allows.
  Interval Range = {};
};

/// A condition that may be known already, and is otherwise left to run time.
class Test {
public:
  Test(bool Known) : Possible(Known) {}
  static Test atRunTime(std::string Text);

  bool isTrue() const { return Possible && Conjuncts.empty(); }
  bool isFalse() const { return !Possible; }
  std::string text() const;
  /// How many conditions are left to run time.
  size_t size() const { return Conjuncts.size(); }

  bool operator==(const Test &) const = default;
  friend Test operator&(Test Left, const Test &Right);
  friend Test operator|(const Test &Left, const Test &Right);

private:
  bool Possible;
  std::vector<std::string> Conjuncts;
};

/// Text here is C in which `@N;` stands for the user's expression number N.
class Symbols {
public:
  enum class End { Least, Greatest };

  Symbols() { unknown(/*FromIndex=*/true); }
  Symbols(const Symbols &) = delete;

  const Symbol &operator[](SymbolId Id) const { return *Table[Id]; }
  Polynomial add(Symbol New);
  Polynomial unknown(bool FromIndex);
  /// The same text gives the same symbol.
  Polynomial invariant(const std::string &Text, Interval Range = {});
  Polynomial quotient(const Polynomial &Dividend, const Polynomial &Divisor);
  Polynomial extreme(End Which, const Polynomial &A, const Polynomial &B);

  bool varies(SymbolId Id) const { return Table[Id]->Text.empty(); }
  bool varies(const Polynomial &Value) const;
  bool fromIndex(const Polynomial &Value) const;
  /// The newest symbol that varies.
  std::optional<SymbolId> innermost(const Polynomial &Value) const;

  /// The text for the value that \p Key identifies. It can be evaluated once
  /// some call has given a \p Spelling.
  std::string leaf(const std::string &Key, const clang::Expr *Spelling);
  /// Gives a spelling to an integer that is one leaf and has none.
  void respell(const std::string &Text, const clang::Expr *Spelling);
  bool canEvaluate(const std::string &Text) const;
  /// The text of each leaf in \p Text.
  std::vector<std::string> leavesIn(const std::string &Text) const;
  /// The expression for the first leaf in \p Text, or null.
  const clang::Expr *spellingOf(const std::string &Text) const;
  /// \p Value does not vary.
  std::string text(const Polynomial &Value) const;
  /// What must hold before \p Text is evaluated: its pointers are not null.
  Test precondition(const std::string &Text);
  Formula formula(const std::string &Text) const;

  bool proves(const Polynomial &NonNegative, const Facts &Known) const;
  /// The same, from the symbols' types alone.
  bool provesByRanges(const Polynomial &NonNegative) const;
  /// False, too, for what only tiny or negative sizes could satisfy.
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
  std::vector<unsigned> leavesOf(const std::string &Text) const;

  /// Most symbols are unknown values, which share a description.
  std::vector<Symbol *> Table;
  std::deque<Symbol> Described;
  Symbol OfIndex, OfData{.FromIndex = false};
  std::map<std::string, Polynomial> ByText;
  std::vector<const clang::Expr *> Leaves;
  std::map<std::string, unsigned> LeafByKey;
  size_t StepsLeft = 200000;
};

} // namespace offloadcc

#endif
