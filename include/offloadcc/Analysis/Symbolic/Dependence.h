// Decides whether a loop's iterations may run in any order, and at once.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_DEPENDENCE_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_DEPENDENCE_H

#include "offloadcc/Analysis/Symbolic/Formula.h"
#include "offloadcc/Analysis/Syntax/Scalars.h"

namespace offloadcc {

/// The first thing found that keeps a loop in order.
struct LoopObstacle {
  enum Kind {
    // About the loop's control.
    /// Code is the `break`, `return`, `goto` or `throw` that leaves the loop.
    Jump,
    /// The body changes Variable, which the header uses.
    ControlChanges,
    /// Code is the bound or the step.
    SideEffect,
    /// Variable is the index.
    UnknownIndex,

    // About the scalar Variable.
    CarriedScalar,
    /// Its accumulation with Operator cannot be regrouped.
    OrderedReduction,
    /// It is private to each iteration, but may be read after the loop.
    LiveScalar,
    /// It would be private, but a pointer or a call may reach it too.
    AliasedScalar,

    // About memory. Code is a write, and Other an access that it may meet.
    /// Code is a call or a statement whose effects are not known.
    UnknownEffects,
    /// The two go through different pointers.
    MayOverlap,
    /// The two are made by one call.
    CallConflicts,
    /// Code has no subscript that varies.
    FixedTarget,
    /// The two have the same subscripts, as in `a[b[i]] += 1`.
    RepeatedTarget,
    /// The two have different subscripts, and Other is a read or a write.
    CarriedRead,
    CarriedWrite,

    // Limits of the analysis.
    TooDeep,
    TooLong,
    TooManyAccesses,
    TooManyTests
  } Is;
  const clang::Stmt *Code = nullptr;
  const clang::Expr *Other = nullptr;
  const clang::VarDecl *Variable = nullptr;
  ReductionOperator Operator = {};
};

/// The tests for overlap grow with the square of the number of pointers.
constexpr size_t MostOverlapTests = 256;

struct Independence {
  /// Nothing when the loop is independent.
  std::optional<LoopObstacle> Obstacle = {};
  /// If not empty, the loop is independent only when this is true. The device
  /// evaluates it just before the loop.
  Formula Condition = {};
  /// Where Condition is false, the body may change the loop's bound.
  bool BoundMayChange = false;
};

/// \p Function holds the loop. Assumes that the caller privatises and reduces
/// what classifyScalars() finds and what the loop's own clauses list. A private
/// scalar that is live afterwards is an obstacle, and so are a jump out of the
/// loop and a bound that changes. The loop's index may be live afterwards.
const Independence &analyseDependences(const Program &P,
                                       const CountedLoop &Loop,
                                       const clang::FunctionDecl *Function);

/// Whether all that could tie the iterations is that data under different names
/// overlaps, which is what icc's `ivdep` rules out.
bool dependsOnlyByOverlap(const Program &P, const CountedLoop &Loop,
                          const clang::FunctionDecl *Function);

} // namespace offloadcc

#endif
