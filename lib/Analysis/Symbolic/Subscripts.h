// Whether two subscripts can be equal in different iterations of a loop.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_SUBSCRIPTS_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_SUBSCRIPTS_H

#include "offloadcc/Analysis/Symbolic/Symbols.h"

namespace offloadcc {

struct SubscriptComparison {
  Symbols &Table;
  /// The loop's index.
  SymbolId Index;
  /// About values that do not vary.
  Facts Known;

  /// When \p A in one iteration differs from \p B in every other.
  Test differ(const Polynomial &A, const Polynomial &B, unsigned Depth = 0);

private:
  Test stridesApart(const Polynomial &A, const Polynomial &B, bool Moving);
  Test rangesApart(const Polynomial &A, const Polynomial &B);
  Test digitsDiffer(const Polynomial &A, const Polynomial &B,
                    const Polynomial &Radix, unsigned Depth);
  std::optional<Polynomial> widestGap(const Polynomial &A, const Polynomial &B,
                                      Test &Assumed);
};

} // namespace offloadcc

#endif
