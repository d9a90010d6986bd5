// For `--check`: says which loads and stores the user wrote, and what they are
// called. offloadcc/Check/Check.h describes the markers.
#ifndef OFFLOADCC_FORTRAN_CHECKMARKERS_H
#define OFFLOADCC_FORTRAN_CHECKMARKERS_H

#include "ComputeRegion.h"

namespace offloadcc::fortran {

void markAccesses(Builder &B, mlir::func::FuncOp Function);

/// Announces an access that a helper makes for the user's variable.
void markBytes(Builder &B, StringRef Name, Value Address, Value Size,
               bool Writes);

/// Has the runtime compare the iterations of \p Loops, which are outermost
/// first. \p Privates are arrays in the device's memory that no others share.
void watchForRaces(Builder &B, const ComputeRegion &R,
                   ArrayRef<fir::DoLoopOp> Loops, ArrayRef<Value> Privates);

} // namespace offloadcc::fortran

#endif
