// What the procedures that a region calls need from it.
#ifndef OFFLOADCC_FORTRAN_CALLEES_H
#define OFFLOADCC_FORTRAN_CALLEES_H

#include "ComputeRegion.h"

namespace offloadcc::fortran {

/// flang gives an internal procedure the addresses of its host's variables in a
/// record, which it fills on entry. This fills a new one at each call in the
/// region, so that those variables are the region's like any others.
void passHostVariables(Builder &B, ComputeRegion &R);

/// Fills in ComputeRegion::CalleeGlobals, from this file's procedures.
void findCalleeGlobals(Builder &B, ComputeRegion &R);

/// Reports what a device cannot do in \p Code, which is a region or a routine.
void validateDeviceCode(Builder &B, Operation *Code);

/// Reports the module variables and common blocks that \p Routine uses, and
/// that are in no `declare`.
void validateRoutineGlobals(Builder &B, mlir::func::FuncOp Routine);

} // namespace offloadcc::fortran

#endif
