// Gives regions and loops operations of their own. flang lowers a loop with an
// EXIT, a SELECT CASE or a GO TO anywhere in it to plain branches.
#ifndef OFFLOADCC_FORTRAN_STRUCTURE_H
#define OFFLOADCC_FORTRAN_STRUCTURE_H

#include "Accesses.h"

namespace offloadcc::fortran {

/// On a loop that was a part of a DO CONCURRENT.
inline constexpr llvm::StringLiteral ConcurrentAttribute =
    "offloadcc.concurrent";

/// Moves the code after \p Begin and before \p End into one operation. Returns
/// null if a branch enters or leaves that code.
mlir::scf::ExecuteRegionOp encloseBetween(Builder &B, Operation *Begin,
                                          Operation *End);
/// The same for the loop that follows \p Marker, with its bounds. \p IsMissing
/// says whether null means that there is no loop.
mlir::scf::ExecuteRegionOp encloseLoopAfter(Builder &B, Operation *Marker,
                                            bool &IsMissing);
/// Moves the operations from \p First to \p Last into one.
mlir::scf::ExecuteRegionOp enclose(Builder &B, Operation *First,
                                   Operation *Last);
/// Undoes that, if \p Holder has one block. Returns whether it did.
bool dissolve(mlir::scf::ExecuteRegionOp Holder);

/// Makes each DO in \p Root that only ends by its count a fir.do_loop, and
/// gives each body one block, with any branches inside operations.
void raiseLoops(Builder &B, mlir::scf::ExecuteRegionOp Root);

/// The variable of a DO, or null for a loop that array syntax made. flang's
/// loops carry its value, store that first, and yield the next one last.
Value indexOf(fir::DoLoopOp Loop);
/// Makes such a loop, and moves the builder to its body's end.
fir::DoLoopOp makeLoop(Builder &B, Value Index, Value First, Value Last,
                       Value Step);
Value tripsOf(Builder &B, Value First, Value Last, Value Step);

/// The branches by which control leaves the code between \p Begin and \p End,
/// each on a block of its own. \p End may be null. Nothing if one enters it.
std::optional<SmallVector<Operation *>> splitExits(Builder &B, Operation *Begin,
                                                   Operation *End);

} // namespace offloadcc::fortran

#endif
