// Cuts a region into launches. What lies between them, such as a time loop, is
// left for the host to run.
#ifndef OFFLOADCC_FORTRAN_PLAN_H
#define OFFLOADCC_FORTRAN_PLAN_H

#include "Verdicts.h"

namespace offloadcc::fortran {

/// Loops that threads share out as one.
struct Nest {
  /// Outermost first.
  SmallVector<fir::DoLoopOp, 3> Loops;
  /// Of offloadcc_level and offloadcc_gang_dimension.
  unsigned Levels;
};

struct Launch {
  /// Its statements, which are in one block.
  Operation *First, *Last;
  SmallVector<Nest, 1> Nests = {};
  /// Gang loops that cannot be shared, of which one gang takes all.
  SmallVector<Operation *> InOrder = {};
  /// Each gang runs what is outside its loops.
  bool HasGangs = false;
  SmallVector<Reduction> Reductions = {};
  /// Scalars whose last value in the nest is used later.
  VariableSet LastValues = {};
  /// Scalars that it reaches by address. The others are passed by value.
  VariableSet InPlace = {};
  Flow Scalars = {};
  /// The host must wait for the scalars that it returns.
  bool IsAwaited = false;
  /// Under `--check`, the loops to watch for races.
  SmallVector<fir::DoLoopOp> Watched = {};
};

/// In the order of the source. Explains its decisions, for `-Minfo`.
SmallVector<Launch, 0> planLaunches(Builder &B, ComputeRegion &R,
                                    const Verdicts &All);

/// Adds to \p Into the loops in \p Code that gangs share, if every gang runs
/// the code around them. \p Taken is the levels that are in use.
void findGangLoops(ComputeRegion &R, const Verdicts &All, Operation *Code,
                   unsigned Taken, Launch &Into);

} // namespace offloadcc::fortran

#endif
