// Lowers compute constructs, and the loops outside them.
#ifndef OFFLOADCC_FORTRAN_COMPUTE_H
#define OFFLOADCC_FORTRAN_COMPUTE_H

#include "Construct.h"

namespace offloadcc::fortran {

/// \p Loops are the `loop` directives in it, with \p Compute if it is one too.
void lowerCompute(Builder &B, const Construct &Compute,
                  ArrayRef<const Construct *> Loops);

/// For a `loop` in no compute construct. The first of \p Loops is that one.
void lowerOrphan(Builder &B, ArrayRef<const Construct *> Loops);

} // namespace offloadcc::fortran

#endif
