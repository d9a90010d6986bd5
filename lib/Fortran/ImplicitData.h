// The data that a region uses and that no clause names.
#ifndef OFFLOADCC_FORTRAN_IMPLICITDATA_H
#define OFFLOADCC_FORTRAN_IMPLICITDATA_H

#include "ComputeRegion.h"

namespace offloadcc::fortran {

/// Adds its items to the current request. Scalars are left to each launch.
void addImplicitItems(Builder &B, ComputeRegion &R);

} // namespace offloadcc::fortran

#endif
