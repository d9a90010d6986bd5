// Lowers those extensions of icc's that take more than a change of spelling.
#ifndef OFFLOADCC_REWRITE_ICCDIALECT_H
#define OFFLOADCC_REWRITE_ICCDIALECT_H

#include "offloadcc/Directive/ArrayNotation.h"
#include "offloadcc/Directive/Program.h"
#include "offloadcc/Rewrite/Edits.h"

namespace offloadcc {

/// Writes loops for array notation, and leaves all else. The result is parsed
/// again, so nothing that reads directives needs to know the notation.
Edits lowerArrayNotation(const Program &P, const ArrayNotation &Found);

/// Gives Clang's hints to the loops after `#pragma ivdep`, `simd`, `vector` and
/// `novector`.
void lowerLoopHints(const Program &P, Edits &Changes);

/// Programs use variables that they never set as `signal` tags. Gives each a
/// value of its own, which the optimiser cannot change between uses.
void initialiseTags(const Program &P, Edits &Changes);

} // namespace offloadcc

#endif
