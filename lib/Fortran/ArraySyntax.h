// Writes a region's array assignments and reducing intrinsics as loops, which
// can then be shared out like any others.
#ifndef OFFLOADCC_FORTRAN_ARRAYSYNTAX_H
#define OFFLOADCC_FORTRAN_ARRAYSYNTAX_H

#include "Construct.h"

namespace offloadcc::fortran {

/// Has flang lower WHERE and FORALL, and fuse elemental expressions.
bool prepareArraySyntax(mlir::ModuleOp Module);

/// An assignment whose sides may overlap is left to flang, which makes a copy.
void expandArraySyntax(Builder &B, mlir::scf::ExecuteRegionOp Region);

} // namespace offloadcc::fortran

#endif
