// The exact first and last values that a subscript takes.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_EXTENT_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_EXTENT_H

#include "offloadcc/Analysis/Symbolic/Symbols.h"

namespace offloadcc {

/// If `When` is true, the code accesses both `First` and `Last`, as `a[i]` does
/// for `0 <= i < n`. No symbol in a span varies.
struct Span {
  Facts When;
  Polynomial First, Last;
  /// False if stored data may keep the code from the ends after all.
  bool Certain = true;
};

/// Spans that together cover \p Subscript over \p When, or nothing if its ends
/// are not known exactly.
std::optional<std::vector<Span>>
exactSpans(Symbols &Table, const Polynomial &Subscript, const Paths &When);

struct Subscript {
  Polynomial Index;
  Paths When;
};

/// A range of subscripts. An empty one starts at 0.
struct Extent {
  Formula Start, Length;
  /// The same, if every loop runs.
  Polynomial UsualStart = 0, UsualLength = 0;
  /// See Span.
  bool Certain = true;
};

/// The smallest range that holds all the subscripts.
std::optional<Extent> exactExtent(Symbols &Table,
                                  const std::vector<Subscript> &All);

} // namespace offloadcc

#endif
