// What `tile` does on a CPU. Its sizes are mostly chosen for a GPU's blocks,
// and would cut a vector loop short, so they are taken as lower limits.
#include "Scheduling.h"

using namespace clang;

namespace offloadcc {
namespace {

constexpr uint64_t FewestColumns = 32, FewestRows = 16, MostTrips = 1 << 20;

/// Whether \p E changes by at most one when \p Index does.
bool movesByOne(const Expr *E, const VarDecl *Index) {
  E = E->IgnoreParenCasts();
  const auto *Sum = dyn_cast<BinaryOperator>(E);
  return Sum && Sum->isAdditiveOp()
             ? movesByOne(Sum->getLHS(), Index) &&
                   movesByOne(Sum->getRHS(), Index)
             : isa<DeclRefExpr>(E) || !mentionsVariable(E, Index);
}

/// Whether the innermost loop of a nest only runs along the rows of its arrays.
/// Whole rows are then the best blocks.
bool followsRows(const Program &P, const CountedLoop &Innermost) {
  const Stmt *Body = Innermost.For->getBody();
  const Uses &Used = collectUses(P, Body);
  return !Used.HasLoop && !Used.hasOpaqueCall() &&
         llvm::all_of(statementsIn(P, Body), [&](const Stmt *S) {
           const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
           return !Element ||
                  (!mentionsVariable(Element->getBase(), Innermost.Index) &&
                   movesByOne(Element->getIdx(), Innermost.Index));
         });
}

} // namespace

std::vector<uint64_t> chooseBlockSizes(const Program &P, const LoopPlan &Loop) {
  const Clause *Tile =
      Loop.Written ? Loop.Written->find(ClauseKind::Tile) : nullptr;
  if (!Tile || Loop.Nest.size() < 2 || Loop.NeedsOrder || P.Opts.FindsRaces ||
      followsRows(P, Loop.Nest.back()))
    return {};
  // The clause names the innermost loop first.
  std::vector<uint64_t> Sizes(Loop.Nest.size(), 1);
  for (auto [Size, Given] : llvm::zip(Sizes, llvm::reverse(Tile->Arguments))) {
    std::optional<llvm::APSInt> Value =
        Given.Value ? Given.Value->getIntegerConstantExpr(P.Context)
                    : std::nullopt;
    Size = std::max(Value ? Value->getLimitedValue(MostTrips) : 0,
                    &Size == &Sizes.back() ? FewestColumns : FewestRows);
  }
  return Sizes;
}

} // namespace offloadcc
