// Decides whether a loop's iterations may run at once, and what then becomes of
// the scalars that they set.
#ifndef OFFLOADCC_FORTRAN_VERDICTS_H
#define OFFLOADCC_FORTRAN_VERDICTS_H

#include "ComputeRegion.h"

namespace offloadcc::fortran {

struct Verdict {
  /// Why they must run in order, as a clause of a sentence, or empty.
  std::string Obstacle;
  /// Only the user's word says that they need not.
  bool IsUnproved = false;
  /// Listed or detected.
  SmallVector<Reduction> Reductions = {};
  /// The other scalars that it sets, of which each thread has its own.
  VariableSet Temporaries = {};

  bool isParallel() const { return Obstacle.empty(); }
};

/// For each DO loop of a region, outermost first.
using Verdicts = llvm::MapVector<Operation *, Verdict>;

Verdicts judgeLoops(Builder &B, ComputeRegion &R);

/// Tells LLVM's vectorisers what the verdicts allow.
void addVectorHints(Builder &B, ComputeRegion &R, const Verdicts &All);

} // namespace offloadcc::fortran

#endif
