// What is known about the integers in a piece of code, and how to spell them.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLS_H
#define OFFLOADCC_ANALYSIS_SYMBOLS_H

#include "offloadcc/Analysis/Formula.h"
#include "offloadcc/Analysis/Polynomial.h"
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
Paths both(const Paths &First, const Paths &Second);
Paths either(const Paths &First, const Paths &Second);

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
};

/// A condition that may be known already, and is otherwise left to run time.
class Test {
public:
  Test(bool Known) : Possible(Known) {}
  static Test atRunTime(std::string Text);

  bool isTrue() const { return Possible && Conjuncts.empty(); }
  bool isFalse() const { return !Possible; }
  std::string text() const;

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
  Polynomial invariant(const std::string &Text);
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
  /// \p Value does not vary.
  std::string text(const Polynomial &Value) const;
  /// What must hold before \p Text is evaluated: its pointers are not null.
  Test precondition(const std::string &Text);
  /// That no `unsigned` in \p Text stands for a negative number.
  Test staysSigned(const std::string &Text) const;
  Formula formula(const std::string &Text) const;

  bool proves(const Polynomial &NonNegative, const Facts &Known) const;
  /// False, too, for what only tiny or negative sizes could satisfy.
  Test require(const Polynomial &NonNegative, const Facts &Known) const;
  /// A bound of \p Value in which nothing newer than \p Keep varies. It may be
  /// loose, and holds if \p Assumed does.
  std::optional<Polynomial> bound(End Which, Polynomial Value,
                                  const Facts &Known, Test &Assumed,
                                  SymbolId Keep = Polynomial::Anything);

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
  unsigned CasesLeft = 20000;
};

} // namespace offloadcc

#endif
