// Gives a kernel's loops their places among OpenMP's teams, threads and lanes.
#ifndef OFFLOADCC_MIGRATE_OPENACC_LOOPS_H
#define OFFLOADCC_MIGRATE_OPENACC_LOOPS_H

#include "OpenACC.h"

namespace offloadcc::migrate {

struct Launch {
  /// `target`, or a combined directive, with all but its data clauses.
  Pragma Directive = {"target"};
  /// What stands between it and its statement.
  Lines Nested = {};
  /// The loop that it is combined with, or null.
  const LoopPlan *Loop = nullptr;

  Lines lines() const {
    Lines All = {Directive};
    llvm::append_range(All, Nested);
    return All;
  }
};

/// The new directive of each `loop` directive that has one. That of a region is
/// for the loop which is its statement.
using LoopDirectives = std::map<const Construct *, Lines>;

/// Loops that had no directive get theirs in \p Out, and the others in
/// \p Inner.
Launch scheduleKernel(Rewrite &Out, const Kernel &K, Style How,
                      LoopDirectives &Inner);

/// Whether \p Data is a `firstprivate` section that \p K never writes, so that
/// one mapped copy serves every thread.
bool isSharedCopy(const Program &P, const Kernel &K, const Private &Data);

/// Writes \p Inner, and translates or removes the other directives in \p Outer.
void replaceInnerDirectives(Rewrite &Out, const Construct &Outer,
                            const LoopDirectives &Inner);

} // namespace offloadcc::migrate

#endif
