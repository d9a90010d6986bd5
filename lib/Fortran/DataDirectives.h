// Lowers the directives that run no code on a device.
#ifndef OFFLOADCC_FORTRAN_DATADIRECTIVES_H
#define OFFLOADCC_FORTRAN_DATADIRECTIVES_H

#include "Construct.h"

namespace offloadcc::fortran {

/// Has its statements, and the clauses of the directives among \p All that are
/// inside it, use the device's addresses.
void lowerHostData(Builder &B, const Construct &HostData,
                   std::list<Construct> &All);

/// For `data`, and for the executable directives.
void lowerDataDirective(Builder &B, const Construct &Given);

} // namespace offloadcc::fortran

#endif
