// Ties `loop` directives, and DO CONCURRENT's specifiers, to plain loops.
#ifndef OFFLOADCC_FORTRAN_LOOPCLAUSES_H
#define OFFLOADCC_FORTRAN_LOOPCLAUSES_H

#include "ComputeRegion.h"

namespace offloadcc::fortran {

/// Fills in ComputeRegion::Loops and ComputeRegion::Reductions. \p Loops are
/// the region's, in the order of the source, each with its Body.
void applyLoopClauses(Builder &B, ComputeRegion &R,
                      ArrayRef<const Construct *> Loops);

/// Makes each DO CONCURRENT a nest of DO loops.
void expandConcurrentLoops(Builder &B, ComputeRegion &R);

/// The one loop among the statements of \p Loop, or null.
fir::DoLoopOp onlyLoopIn(fir::DoLoopOp Loop);

} // namespace offloadcc::fortran

#endif
