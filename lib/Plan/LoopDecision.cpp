// Whether one loop's iterations may run in parallel.
#include "Obstacles.h"
#include "Planning.h"
#include "Scheduling.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

using CK = ClauseKind;

LoopDecision decideLoop(const Program &P, const Stmt *Loop,
                        const Construct *Written, const Construct &Region,
                        PlanOptions Allowed) {
  LoopDecision Result{matchCountedLoop(Loop), ""};
  if (Region.Kind == DirectiveKind::Serial ||
      (Written && Written->has(CK::Seq)))
    return {Result.Counted, "it is sequential as written"};
  Result.IsDeclaredParallel =
      Written && !Written->has(CK::Auto) &&
      (Region.Kind != DirectiveKind::Kernels || Written->has(CK::Independent));
  if (!Result.Counted) {
    Result.Obstacle = "its trip count is not known on entry; write it as 'for "
                      "(i = first; i < bound; i += step)'";
  } else if (Jumps Leaving = jumpsOf(P, Result.Counted->For->getBody());
             Leaving.Far || Leaving.Break) {
    Result.Obstacle = "its body can leave it early";
  } else if (const Uses &Body = collectUses(P, Result.Counted->For->getBody());
             llvm::any_of(Body.of(Result.Counted->Index), [](const Use &U) {
               return U.How == Effect::Write;
             })) {
    Result.Obstacle = fmt::format("its body writes the index '{}'",
                                  Result.Counted->Index->getNameAsString());
  } else if (Result.IsDeclaredParallel) {
    if (Allowed.UseTypes)
      Result.Obstacle = findCertainRace(P, *Result.Counted, *Written, Region);
  } else if (!Allowed.AutoParallel || !P.Opts.Optimise ||
             (!P.Opts.AutoParallel && !Written)) {
    Result.Obstacle = "it is not declared 'independent'";
  } else if (!Written && !isa<DeclStmt>(Result.Counted->For->getInit()) &&
             isLiveAfter(P, Result.Counted->Index, Loop, Region.Function)) {
    Result.Obstacle = fmt::format(
        "its index '{}' may be read afterwards; add '#pragma acc loop'",
        Result.Counted->Index->getNameAsString());
  } else {
    const Independence &Found =
        analyseDependences(P, *Result.Counted, Region.Function);
    if (Found.Obstacle)
      Result.Obstacle = explain(P, *Found.Obstacle);
    Result.Condition = Found.Condition;
    Result.BoundMayChange = Found.BoundMayChange;
  }
  return Result;
}

bool canRunInParallel(const Program &P, const Stmt *Loop,
                      const Construct &Region, PlanOptions Allowed) {
  const Construct *Written =
      Region.HasLoop && Loop == Region.Body ? &Region : P.constructAt(Loop);
  if (Written && !Written->HasLoop)
    return false;
  Loop = P.unwrap(Loop);
  if (!isa<ForStmt>(Loop))
    return false;
  std::string Obstacle = decideLoop(P, Loop, Written, Region, Allowed).Obstacle;
  if (!Obstacle.empty())
    P.Diags.inform(Region.Function->getNameAsString(), Loop->getBeginLoc(),
                   "Loop runs sequentially: " + Obstacle);
  return Obstacle.empty();
}

} // namespace offloadcc
