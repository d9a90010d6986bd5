// The numbers of gangs, workers and lanes that a launch asks for.
#include "Planning.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace offloadcc {

bool hostCanEvaluate(const Program &P, const Kernel &K, const Expr *E) {
  if (!E)
    return true;
  const Uses &Used = collectUses(P, E);
  return Used.Calls.empty() && !E->HasSideEffects(P.Context) &&
         llvm::all_of(Used.Variables, [&](const Use &U) {
           return !K.declares(U.Variable) &&
                  (!Used.ReadsMemory ||
                   objectType(U.Variable)->isArithmeticType());
         });
}

/// What the user asked for at one level, on the region or on a loop, or null.
static const Expr *requestedSize(const Program &P, const Kernel &K,
                                 ClauseKind OnRegion, ClauseKind OnLoop) {
  if (const Expr *Size = K.Region->argument(OnRegion))
    return Size;
  for (const LoopPlan &Loop : K.Loops)
    if (const Expr *Size =
            Loop.Written ? Loop.Written->argument(OnLoop) : nullptr;
        Size && hostCanEvaluate(P, K, Size))
      return Size;
  return nullptr;
}

bool mayAskForLane(const Program &P, const Kernel &K) {
  // Only nvc's openacc.h has a way to ask.
  if (!P.Opts.Nvc)
    return false;
  bool MayAsk = false;
  forEachCallee(P, K.Used, [&](const FunctionDecl &Callee) {
    MayAsk |=
        !definitionOnHost(&Callee) && !Callee.isTrivial() &&
        !Callee.getBuiltinID() &&
        (!P.Context.getSourceManager().isInSystemHeader(Callee.getLocation()) ||
         (Callee.getIdentifier() &&
          Callee.getName() == "offloadcc_current_lane"));
    return !MayAsk;
  });
  return MayAsk;
}

LaunchShape planLaunchShape(const Program &P, const Kernel &K) {
  using CK = ClauseKind;
  LaunchShape Shape{.Workers = requestedSize(P, K, CK::NumWorkers, CK::Worker),
                    .Lanes = requestedSize(P, K, CK::VectorLength, CK::Vector)};
  if (K.ManyGangs)
    Shape.Gangs[0] = requestedSize(P, K, CK::NumGangs, CK::Gang);
  if (const Clause *Sizes = K.Region->find(CK::NumGangs);
      Sizes && K.Region->Kind == DirectiveKind::Parallel)
    for (auto [Wanted, Size] : llvm::zip(Shape.Gangs, Sizes->Arguments))
      Wanted = Size.Value;
  return Shape;
}

} // namespace offloadcc
