// Keeps two mistakes with local variables, which other compilers let pass by
// luck, from giving results that change with the stack or the optimiser.
#ifndef OFFLOADCC_FORTRAN_LOCALS_H
#define OFFLOADCC_FORTRAN_LOCALS_H

#include "Builder.h"

namespace offloadcc::fortran {

/// Reports each scalar that is read but that nothing sets, and gives it zero.
/// Directives must not be lowered yet, and their operands must be in place.
void zeroUnsetScalars(Builder &B, mlir::func::FuncOp Function);

/// Has a local that \p Function leaves present lose its device copy on return.
/// The next variable at its address would otherwise seem present, with its
/// data.
void unmapLocalsOnReturn(Builder &B, mlir::func::FuncOp Function);

} // namespace offloadcc::fortran

#endif
