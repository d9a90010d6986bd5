// Lowers what flang makes of `declare` and `routine`, for this file's own
// variables and procedures and for those of the modules that it uses.
#ifndef OFFLOADCC_FORTRAN_DECLARATIONS_H
#define OFFLOADCC_FORTRAN_DECLARATIONS_H

#include "Builder.h"

namespace offloadcc::fortran {

/// Leaves no `acc` operation, and the attributes of ComputeRegion.h.
void lowerDeclarations(Builder &B);

/// Makes the calls that the device's copies of allocatables in `declare` need,
/// and those of routines with `bind`. Regions must be kernels by now.
void finishDeclarations(Builder &B);

} // namespace offloadcc::fortran

#endif
