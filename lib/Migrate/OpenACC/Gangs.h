// Chooses the directive that launches a kernel, and so what its gangs become.
#ifndef OFFLOADCC_MIGRATE_OPENACC_GANGS_H
#define OFFLOADCC_MIGRATE_OPENACC_GANGS_H

#include "Loops.h"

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

/// Places the kernel's loops too, as LoopPlacer does.
Launch scheduleKernel(Rewrite &Out, const Kernel &K, Style How,
                      LoopDirectives &Inner);

} // namespace offloadcc::migrate

#endif
