// Makes a kernel of a launch's statements.
#ifndef OFFLOADCC_FORTRAN_KERNEL_H
#define OFFLOADCC_FORTRAN_KERNEL_H

#include "Plan.h"

namespace offloadcc::fortran {

/// The values of `num_gangs`, `num_workers` and `vector_length`, or 0.
struct Sizes {
  Value Gangs[3], Workers, Lanes;
};

/// Adds the calls that end the current request with this launch, where the
/// builder is, and leaves the builder after them.
void outline(Builder &B, ComputeRegion &R, const Launch &Planned,
             const Sizes &Asked);

} // namespace offloadcc::fortran

#endif
