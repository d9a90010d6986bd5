// The exact first and last values that a subscript takes.
#ifndef OFFLOADCC_ANALYSIS_EXTENT_H
#define OFFLOADCC_ANALYSIS_EXTENT_H

#include "offloadcc/Analysis/Symbols.h"

namespace offloadcc {

/// Nothing in it varies. Where When holds, both ends are reached.
struct Span {
  Facts When;
  Polynomial First, Last;
};

/// Spans that together cover \p Subscript over \p When, or nothing if its ends
/// are not known exactly.
std::optional<std::vector<Span>>
exactSpans(Symbols &Table, const Polynomial &Subscript, const Paths &When);

struct Subscript {
  Polynomial Index;
  Paths When;
};

/// Text for Symbols. An empty extent starts at 0.
struct Extent {
  std::string Start, Length;
  /// The same, if every loop runs.
  Polynomial UsualStart = 0, UsualLength = 0;
};

/// The smallest range that holds all the subscripts.
std::optional<Extent> exactExtent(Symbols &Table,
                                  const std::vector<Subscript> &All);

} // namespace offloadcc

#endif
