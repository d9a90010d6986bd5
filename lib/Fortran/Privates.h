// Gives private data variables of its own. A private scalar has storage on the
// host, where it keeps its value between a region's launches. Anything else is
// a second declaration of the original's storage, which tells a kernel the
// shape of the copy that it must make.
#ifndef OFFLOADCC_FORTRAN_PRIVATES_H
#define OFFLOADCC_FORTRAN_PRIVATES_H

#include "ComputeRegion.h"

namespace offloadcc::fortran {

/// With PrivateAttribute: the copy starts with the original's value.
inline constexpr llvm::StringLiteral FirstPrivateAttribute =
    "offloadcc.firstprivate";

/// Declares it before \p Region, and leaves the builder where it was.
Value addPrivateScalar(Builder &B, mlir::scf::ExecuteRegionOp Region,
                       mlir::Type Type, StringRef Name);

/// Returns the copy that \p Scope now uses in place of \p Variable.
Value privatise(Builder &B, ComputeRegion &R, Value Variable, Operation *Scope,
                bool IsFirst);

/// The variable that a clause's operand is, or is a section of. A member, and
/// an element if \p NamesElements, is given a name that \p Scope then uses.
/// Null if the host cannot tell before the region which one is meant.
Value variableOf(Builder &B, ComputeRegion &R, const OperandCode &Code,
                 Operation *Scope, bool NamesElements);

/// Acts on the construct's own clauses, and on the rules for DO variables and
/// for scalars in no clause.
void privatiseRegion(Builder &B, ComputeRegion &R);

} // namespace offloadcc::fortran

#endif
