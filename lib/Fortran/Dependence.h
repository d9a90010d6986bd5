// Whether the iterations of a loop touch each other's data.
#ifndef OFFLOADCC_FORTRAN_DEPENDENCE_H
#define OFFLOADCC_FORTRAN_DEPENDENCE_H

#include "Structure.h"

namespace offloadcc::fortran {

/// Says of a variable that each iteration, or each thread, has its own.
using PrivateTest = function_ref<bool(Value)>;

/// Why the iterations of \p Loop may depend on each other, as a clause of a
/// sentence. Empty if it is proved that they do not.
std::string findDependence(fir::DoLoopOp Loop, PrivateTest IsPrivate);

/// The same, but empty unless they certainly do.
std::string findCertainRace(fir::DoLoopOp Loop, PrivateTest IsPrivate);

/// Whether two accesses may touch the same bytes, whatever their subscripts.
bool mayOverlap(const Access &A, const Access &B);

} // namespace offloadcc::fortran

#endif
