// Writes a region's array assignments and reducing intrinsics as loops, which
// can then be shared out like any others.
#ifndef OFFLOADCC_FORTRAN_ARRAYSYNTAX_H
#define OFFLOADCC_FORTRAN_ARRAYSYNTAX_H

#include "Construct.h"

namespace offloadcc::fortran {

/// Lowers each WHERE and FORALL of the module.
bool prepareArraySyntax(Builder &B);

/// Whether it is proved for every loop of \p Nest, which has no private data.
bool isIndependent(Operation *Nest);

/// An assignment whose sides may overlap is left to flang, which makes a copy.
void expandArraySyntax(Builder &B, mlir::scf::ExecuteRegionOp Region);

} // namespace offloadcc::fortran

#endif
