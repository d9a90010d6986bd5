// Has each thread run its share of a loop.
#ifndef OFFLOADCC_FORTRAN_SHARING_H
#define OFFLOADCC_FORTRAN_SHARING_H

#include "Plan.h"

namespace offloadcc::fortran {

/// Returns the number of the piece that the thread is running, which grows
/// with the iterations. runtime/fortran/kernel/Helpers.cpp defines pieces.
Value shareOut(Builder &B, const Nest &Shared);

/// Has one gang alone run \p Loop.
void leaveToOneGang(Builder &B, Operation *Loop);

/// What a device needs to choose a launch's size. Both are 0 if not known.
struct Work {
  Value Iterations, Cost;
};

/// Computes it on the host, where the builder is.
Work estimateWork(Builder &B, const Launch &Planned);

} // namespace offloadcc::fortran

#endif
