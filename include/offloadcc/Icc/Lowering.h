// Lowers those extensions of icc's that take more than a change of spelling.
#ifndef OFFLOADCC_ICC_LOWERING_H
#define OFFLOADCC_ICC_LOWERING_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Icc/ArrayNotation.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

/// Writes loops for array notation, and leaves all else. The result is parsed
/// again, so nothing that reads directives needs to know the notation.
Edits lowerArrayNotation(const Program &P, const ArrayNotation &Found);

/// Gives Clang's hints to the loops after `#pragma ivdep`, `simd`, `vector` and
/// `novector`.
void lowerLoopHints(const Program &P, Edits &Changes);

/// Keeps Clang from miscounting a collapsed OpenMP nest that icc ran right.
void protectCollapsedLoops(const Program &P, Edits &Changes);

/// Under icc's name, gives `omp target` the rule of OpenMP 4.0: a scalar in no
/// clause is copied both ways.
void lowerOpenMPTargets(const Program &P, Edits &Changes);

/// `omp target` runs on the host's memory, where icc ran it on the card.
/// Reports data that it shares with LEO directives which keep that data on the
/// device.
void checkOpenMPTargets(const Program &P);

/// Programs use variables that they never set as `signal` tags. Gives each a
/// value of its own, which the optimiser cannot change between uses.
void initialiseTags(const Program &P, Edits &Changes);

} // namespace offloadcc

#endif
