// The cost model by which a device chooses how many threads run a loop.
#include "Planning.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include <cmath>

using namespace clang;

namespace offloadcc {
namespace {

/// Nothing unless the bounds are constants.
std::optional<double> constantTrips(const Program &P, const Stmt *Loop) {
  std::optional<CountedLoop> Counted = matchCountedLoop(Loop);
  Expr::EvalResult First, Bound;
  auto Evaluate = [&](const Expr *E, Expr::EvalResult &Result) {
    return !E->isValueDependent() && E->EvaluateAsInt(Result, P.Context);
  };
  if (!Counted || !Evaluate(Counted->First, First) ||
      !Evaluate(Counted->Bound, Bound))
    return std::nullopt;
  return std::abs(Bound.Val.getInt().signedRoundToDouble() -
                  First.Val.getInt().signedRoundToDouble());
}

/// Roughly how many operations \p S takes. Waking threads for too little wastes
/// a microsecond, but one thread on too much wastes the machine. So what cannot
/// be counted is taken to be worth a thread.
double costOf(const Program &P, const Stmt *S, int CallDepth = 0) {
  constexpr double GuessedTrips = 100, MathCall = 40, Uncounted = 1 << 14,
                   Plenty = 1 << 20;
  constexpr int MaxCallDepth = 3;
  if (!S)
    return 0;
  if (const auto *Marked = dyn_cast<OMPExecutableDirective>(S))
    return Marked->hasAssociatedStmt()
               ? costOf(P, Marked->getRawStmt(), CallDepth)
               : 0;
  auto CostOfCalling = [&](const FunctionDecl *Callee) {
    if (!Callee || Callee->isTrivial())
      return Callee ? 0 : Uncounted;
    if (std::optional<LibraryFunction> Known = libraryFunctionOf(*Callee);
        Known && Known != LibraryFunction::Allocator && !Callee->hasBody())
      return MathCall;
    return Callee->hasBody() && CallDepth < MaxCallDepth
               ? costOf(P, Callee->getBody(), CallDepth + 1)
               : Uncounted;
  };
  double Cost = isa<BinaryOperator>(S);
  if (const auto *Call = dyn_cast<CallExpr>(S))
    Cost = CostOfCalling(Call->getDirectCallee());
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    Cost = CostOfCalling(Made->getConstructor());
  else if (isa<GotoStmt, CXXNewExpr>(S))
    Cost = Uncounted;
  for (const Stmt *Child : S->children())
    Cost += costOf(P, Child, CallDepth);
  if (isLoop(S)) {
    std::optional<double> Trips = constantTrips(P, S);
    Cost = Trips ? Cost * *Trips : std::max(Cost * GuessedTrips, Uncounted);
  }
  return std::min(Cost, Plenty);
}

/// The nest that is all of a LEO region, if it cannot tell how many threads
/// run it and the device has the host's values for its bounds.
std::vector<CountedLoop> threadBlindOpenMPNest(const Program &P,
                                               const Kernel &K) {
  const OMPLoopDirective *Only = onlyOpenMPLoop(P, K);
  if (!Only || K.Used.hasOpaqueCall() ||
      llvm::any_of(K.Used.Variables, [](const Use &U) {
        return U.Variable->getTLSKind() ||
               U.Variable->hasAttr<OMPThreadPrivateDeclAttr>();
      }))
    return {};
  std::vector<CountedLoop> Nest = nestOf(P, *Only);
  for (const CountedLoop &Loop : Nest)
    for (const Use &U :
         collectUses(P, {Loop.First, Loop.Bound, Loop.Step}).Variables)
      if (!sendsValue(K, U.Variable))
        return {};
  return Nest;
}

/// The loops whose iterations are shared, if they are the whole kernel.
std::vector<CountedLoop> sharedNest(const Program &P, const Kernel &K) {
  if (K.Statements.size() != 1)
    return {};
  if (K.Region->isLEO())
    return threadBlindOpenMPNest(P, K);
  if (!K.Loops.empty() && K.Loops.front().Levels & Gang &&
      K.Loops.front().Loop == onlyStatement(P, K.Statements.front()))
    return K.Loops.front().Nest;
  return {};
}

} // namespace

std::optional<WorkEstimate> estimateWork(const Program &P, const Kernel &K) {
  std::vector<CountedLoop> Nest = sharedNest(P, K);
  if (Nest.empty() || !llvm::all_of(Nest, [&](const CountedLoop &Loop) {
        return objectType(Loop.Index)->isIntegerType() &&
               hostCanEvaluate(P, K, Loop.First) &&
               hostCanEvaluate(P, K, Loop.Bound) &&
               hostCanEvaluate(P, K, Loop.Step);
      }))
    return std::nullopt;
  long Cost = 1 + std::lround(costOf(P, Nest.back().For->getBody()));
  return WorkEstimate{std::move(Nest), Cost};
}

} // namespace offloadcc
