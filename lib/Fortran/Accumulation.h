// Recognises statements that fold a value into a variable, as `s = s + x` does.
#ifndef OFFLOADCC_FORTRAN_ACCUMULATION_H
#define OFFLOADCC_FORTRAN_ACCUMULATION_H

#include "Accesses.h"

namespace offloadcc::fortran {

struct Accumulation {
  Operator Kind;
  /// The arithmetic that takes the variable's value.
  SmallVector<Operation *> Steps;
};

/// Nothing unless \p Variable is among \p Accesses, and only in accumulations
/// with one operator.
std::optional<Accumulation> findAccumulation(Value Variable,
                                             ArrayRef<Access> Accesses);

} // namespace offloadcc::fortran

#endif
