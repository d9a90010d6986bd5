// How values flow through scalars, and through the descriptors of pointers.
#ifndef OFFLOADCC_FORTRAN_LIVENESS_H
#define OFFLOADCC_FORTRAN_LIVENESS_H

#include "Accesses.h"

namespace offloadcc::fortran {

using VariableSet = llvm::SmallSetVector<Value, 8>;

/// What some code does with each variable.
struct Flow {
  /// May be read before the code has set it.
  VariableSet Exposed;
  /// Is so read by a load that no condition guards, and no store may precede.
  VariableSet SurelyExposed;
  /// Set on every path.
  VariableSet Assigned;
  VariableSet Written;

  /// Adds code that runs next.
  void append(const Flow &Next);
};

/// The IR must not change while this exists.
class Liveness {
public:
  Flow flowOf(Operation *First, Operation *Last);
  /// One run of \p Body, such as one iteration of a loop.
  Flow flowOf(mlir::Region &Body);
  /// What may be read after \p Op, before \p Limit ends, and before it is set.
  VariableSet readAfter(Operation *Op, Operation *Limit);

private:
  Flow flowOf(Operation *Op);

  llvm::DenseMap<Operation *, Flow> Known;
};

} // namespace offloadcc::fortran

#endif
