// Gives a kernel's loops their places among OpenMP's teams, threads and lanes.
#ifndef OFFLOADCC_MIGRATE_OPENACC_LOOPS_H
#define OFFLOADCC_MIGRATE_OPENACC_LOOPS_H

#include "Nests.h"

namespace offloadcc::migrate {

/// The new directive of each `loop` directive that has one. That of a region is
/// for the loop which is its statement.
using LoopDirectives = std::map<const Construct *, Lines>;

/// What the loops inside some code may still take.
enum class Free { Threads, Lanes };

/// Loops that had no directive get theirs in Out, and the others in Inner.
class LoopPlacer {
public:
  LoopPlacer(Rewrite &Out, const Kernel &K, NestFinder &Nests,
             LoopDirectives &Inner)
      : Out(Out), P(Out.P), K(K), Region(*K.Region), Nests(Nests),
        Inner(Inner) {}

  /// Gives \p Loop, and those inside it, the levels that are \p Left.
  void place(const LoopPlan &Loop, Free Left);
  void placeInside(const clang::Stmt *Outer, Free Left);
  /// `distribute`, with the levels under it that \p Found takes too.
  Pragma distribute(const Nest &Found);
  void write(const LoopPlan &Loop, const Pragma &Directive);
  /// A loop that runs in order still must not change the originals of its
  /// private variables, where they are used again.
  void keepPrivates(const LoopPlan &Loop);
  /// Gives each iteration its private sections, after those of \p Block.
  void copySections(const LoopPlan &Loop, Replacement Block);

  /// What only loops that now run in order had as private.
  std::vector<std::string> LeftPrivate;

private:
  /// The test for overlap that lets \p Loop run in parallel.
  std::optional<std::string> testOf(const LoopPlan &Loop);
  /// Whether \p U is in another loop that has its own copy, and not around
  /// \p Loop.
  bool isPrivateToInnerLoop(const Use &U, const LoopPlan &Loop) const;
  /// Whether the threads of a team are for the loops inside \p Found.
  bool leavesThreads(const Nest &Found) const;

  Rewrite &Out;
  const Program &P;
  const Kernel &K;
  const Construct &Region;
  NestFinder &Nests;
  LoopDirectives &Inner;
};

/// Writes \p Inner, and translates or removes the other directives in \p Outer.
void replaceInnerDirectives(Rewrite &Out, const Construct &Outer,
                            const LoopDirectives &Inner);

} // namespace offloadcc::migrate

#endif
