// Finds a block's statements, as the runs of operations that share no value.
#ifndef OFFLOADCC_FORTRAN_STATEMENTS_H
#define OFFLOADCC_FORTRAN_STATEMENTS_H

#include "Accesses.h"

namespace offloadcc::fortran {

struct Statement {
  Operation *First, *Last;

  auto operations() const { return rangeOf(First, Last); }
  /// Its one operation that has others inside it, or null.
  Operation *holder() const;
  /// Those of its operations, without what is inside holder().
  SmallVector<Access> ownAccesses() const;
};

/// The last one ends with the block's terminator.
SmallVector<Statement> statementsOf(mlir::Block &Body);

/// Moves out of \p Region what would tie its statements together for nothing:
/// unused values, constants, and the scalars and saved variables of its BLOCK
/// constructs.
void hoistDeclarations(mlir::scf::ExecuteRegionOp Region);

} // namespace offloadcc::fortran

#endif
