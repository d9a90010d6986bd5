// Finds the loops of a kernel that OpenMP can share, and those that it can
// collapse with them.
#ifndef OFFLOADCC_MIGRATE_OPENACC_NESTS_H
#define OFFLOADCC_MIGRATE_OPENACC_NESTS_H

#include "OpenACC.h"
#include "Sharing.h"

namespace offloadcc::migrate {

/// Whether the directive of \p Loop has the clause \p Level.
bool says(const LoopPlan &Loop, ClauseKind Level);
/// Whether it has `worker` or `vector`.
bool namesLanes(const LoopPlan &Loop);
/// Whether \p Used calls a `routine` with the clause \p Level.
bool callsRoutine(const Program &P, const Uses &Used, ClauseKind Level);

/// Loops that run as one, and the clauses that they need.
struct Nest {
  std::vector<const LoopPlan *> Joined;
  size_t Depth;
  Sharing Shared;

  const clang::Stmt *innermost() const { return Joined.back()->Loop; }
  Pragma directive(std::string Name) const;
};

class NestFinder {
public:
  NestFinder(Rewrite &Out, const Kernel &K, Style How);

  Formula conditionOf(const LoopPlan &Loop) const;
  bool hasOneGang() const;
  /// The outermost loops that lie strictly inside \p Outer, or with null, in
  /// the kernel.
  std::vector<const LoopPlan *> loopsIn(const clang::Stmt *Outer) const;
  bool isParallel(const LoopPlan &Loop) const;
  /// Nothing if \p Loop must run in order. If that is news, says why.
  std::optional<Nest> share(const LoopPlan &Loop, Extent Covers);
  void noteSequential(const LoopPlan &Loop, const std::string &Why);
  bool takesSimd(const Nest &Found) const;

private:
  /// The first loop of a range-based `for` over an array needs no count.
  bool isSharedRange(const LoopPlan &Loop) const;
  /// How many of the loops of \p Loop OpenMP can share.
  size_t canonicalDepth(const LoopPlan &Loop, bool IsJoined) const;
  /// Whether \p Next is all of the body of \p Found, and can be collapsed too.
  bool canJoin(const Nest &Found, const LoopPlan &Next) const;

  Rewrite &Out;
  const Program &P;
  const Kernel &K;
  const Construct &Region;
  Style How;
  std::set<const LoopPlan *> Noted;
};

} // namespace offloadcc::migrate

#endif
