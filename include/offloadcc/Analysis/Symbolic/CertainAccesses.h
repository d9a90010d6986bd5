// Tells accesses that certainly happen from those that only may.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_CERTAINACCESSES_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_CERTAINACCESSES_H

#include "offloadcc/Analysis/Symbolic/Accesses.h"

namespace offloadcc {

/// Whether \p One is made in every iteration of the loops around it, or in
/// none.
bool hasNoGuard(const Symbols &Table, const Access &One);

/// Whether all that varies in \p Value is the indices of loops with fixed
/// bounds.
bool sweepsFixedRange(const Symbols &Table, const Polynomial &Value);

} // namespace offloadcc

#endif
