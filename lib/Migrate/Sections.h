// Writes sections, and the formulas that bound them, for OpenMP's clauses.
#ifndef OFFLOADCC_MIGRATE_SECTIONS_H
#define OFFLOADCC_MIGRATE_SECTIONS_H

#include "Rewrite.h"
#include "offloadcc/Analysis/Symbolic/Bounds.h"
#include "offloadcc/Analysis/Syntax/CountedLoop.h"
#include "offloadcc/Directive/Listings.h"

namespace offloadcc::migrate {

/// `Base[Start:Length]...`, or a whole variable.
struct Section {
  struct Bounds {
    /// An empty Length runs to the end of the array.
    std::string Start, Length, Stride = {};
    bool IsIndex = false;
    /// Whether it certainly has all the elements of its array.
    bool IsWhole = false;
    /// Whether it subscripts a pointer, and not an array.
    bool IsBehindPointer = false;

    bool startsAtZero() const { return Start.empty() || Start == "0"; }
    bool isSingle() const { return IsIndex || Length == "1"; }
    std::string str() const;
  };

  std::string Base;
  std::vector<Bounds> Dimensions = {};

  std::string str() const;
  /// As `a[0:n][0:m]` on a `double **`.
  bool hasRowPointers() const;
  /// Whether the elements are certainly one run of bytes.
  bool isContiguous() const;
  /// The whole rows that hold it.
  Section wholeRows() const;
};

Section sectionOf(Rewrite &Out, const DataRef &Ref);

/// \p Inferred, behind \p Pointer. Declines if it cannot be written down.
Section sectionOf(Rewrite &Out, const clang::Expr *Pointer,
                  const InferredSection &Inferred);

/// Declines unless the bounds of \p Item, of \p Region or of a construct around
/// it, mean the same when \p Region names them again.
void requireRepeatable(Rewrite &Out, const Construct &Region,
                       const Listing &Item);

/// Whether \p Item certainly starts at the first element of what it names.
bool startsAtZero(const Program &P, const Listing &Item);

/// The line that opens a loop in which \p Index counts up from 0.
std::string loopHeader(const std::string &Index, const std::string &Count);

/// Loops over \p Whole, down to runs of bytes. \p Visit gives the lines for one
/// run. Under \p VisitsTables it is also given each table of row pointers,
/// before its rows or, under \p TablesLast, after them.
struct RunOrder {
  bool VisitsTables = false, TablesLast = false;
};
Lines forEachRun(
    Rewrite &Out, const Section &Whole, RunOrder Order,
    llvm::function_ref<Lines(const Section &Run, bool IsTable)> Visit);

/// \p F as a person would write it in C, or nothing if it is too long for that.
std::optional<std::string> printPlainly(const Rewrite &Out, const Formula &F);

/// \p Condition without the test that \p Loop has iterations. May be empty.
Formula whenLoopRuns(const Program &P, const Formula &Condition,
                     const CountedLoop &Loop);

/// `First + Second`, where either may be empty or 0.
std::string sumOf(const std::string &First, const std::string &Second);

} // namespace offloadcc::migrate

#endif
