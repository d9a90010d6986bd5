// Writes a WHERE as one nest of loops, if no element depends on another. flang
// would save its mask and its values in temporaries, through a shared counter.
#ifndef OFFLOADCC_FORTRAN_WHERE_H
#define OFFLOADCC_FORTRAN_WHERE_H

#include "Builder.h"

namespace offloadcc::fortran {

/// Leaves any other to flang.
void expandWhere(Builder &B, hlfir::WhereOp Where);

} // namespace offloadcc::fortran

#endif
