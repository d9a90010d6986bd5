// Lowers `atomic` to LLVM's atomic instructions, with relaxed ordering.
#ifndef OFFLOADCC_FORTRAN_ATOMIC_H
#define OFFLOADCC_FORTRAN_ATOMIC_H

#include "Construct.h"

namespace offloadcc::fortran {

void lowerAtomic(Builder &B, const Construct &Atomic);

} // namespace offloadcc::fortran

#endif
