// Whether OpenMP's threads can share one planned loop, and with what clauses.
#ifndef OFFLOADCC_MIGRATE_OPENACC_SHARING_H
#define OFFLOADCC_MIGRATE_OPENACC_SHARING_H

#include "Rewrite.h"
#include "offloadcc/Plan/Kernel.h"

namespace offloadcc::migrate {

struct Sharing {
  /// Why the loop must run in order. Empty if it need not.
  std::string Obstacle = {};
  /// Its `private`, `reduction` and the like.
  Pragma Clauses = {};
  /// Each thread adds to a copy of its own, so their number shows.
  bool CountsIterations = false;
};

/// Whether a loop is the whole of its kernel. A value that such a loop leaves
/// in a gang's variable is never seen.
enum class Extent { WholeKernel, Part };

/// Why \p Loop is no canonical loop of OpenMP's that runs the same iterations.
/// Empty if it is one.
llvm::StringRef whyNotCanonical(const Program &P, const CountedLoop &Loop);

/// \p Joined are the loops that run as one, outermost first.
Sharing shareLoop(Rewrite &Out, const Kernel &K,
                  llvm::ArrayRef<const LoopPlan *> Joined, Extent Covers);

/// Why no `reduction` clause can list \p Data. Empty if one can.
std::string whyNotReduced(Rewrite &Out, const Reduction &Data);

/// Adds \p Data to \p Directive. Declines if OpenMP cannot reduce it.
void addReduction(Rewrite &Out, const Kernel &K, const Reduction &Data,
                  Pragma &Directive);

/// Whether the kernel uses the device's own copy of \p Variable, which all of
/// its threads share.
bool isMappedFor(const Kernel &K, const clang::VarDecl *Variable);

} // namespace offloadcc::migrate

#endif
