// Steps of scheduleLoops().
#ifndef OFFLOADCC_PLAN_SCHEDULING_H
#define OFFLOADCC_PLAN_SCHEDULING_H

#include "offloadcc/Plan/Kernel.h"

namespace offloadcc {

template <class List> bool lists(const List &Items, const Private &Data) {
  return llvm::any_of(
      Items, [&](const Private &Listed) { return Listed.isSameAs(Data); });
}

/// Whether a loop may be shared out, and why not.
struct LoopDecision {
  std::optional<CountedLoop> Counted;
  /// For people. Empty if the loop may.
  std::string Obstacle;
  /// See Independence::Condition.
  Formula Condition = {};
  bool IsDeclaredParallel = false;
  bool BoundMayChange = false;
};

/// \p Written is the `loop` directive on \p Loop, or null.
LoopDecision decideLoop(const Program &P, const clang::Stmt *Loop,
                        const Construct *Written, const Construct &Region,
                        PlanOptions Allowed);

/// Whether all the gangs of \p K would have one copy of \p Variable between
/// them.
bool isSharedByGangs(const Program &P, const Kernel &K,
                     const clang::VarDecl *Variable);

/// Whether gangs, which cannot wait for each other, can each run the whole of
/// \p K but for their share of \p Loops, and get what one gang would.
bool gangsCanShare(const Program &P, const Kernel &K,
                   llvm::ArrayRef<LoopPlan *> Loops);

/// Sets the hint of \p Loop, whose iterations are independent.
void chooseHint(const Program &P, const Kernel &K, LoopPlan &Loop);

/// See LoopPlan::BlockSizes.
std::vector<uint64_t> chooseBlockSizes(const Program &P, const LoopPlan &Loop);

} // namespace offloadcc

#endif
