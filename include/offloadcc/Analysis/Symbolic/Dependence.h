// Decides whether a loop's iterations may run in any order, and at once.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_DEPENDENCE_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_DEPENDENCE_H

#include "offloadcc/Analysis/Symbolic/Formula.h"
#include "offloadcc/Analysis/Syntax/Accumulation.h"
#include "offloadcc/Analysis/Syntax/CountedLoop.h"

namespace offloadcc {

struct ScalarReduction {
  const clang::VarDecl *Variable;
  ReductionOperator Operator;
  /// See Accumulation.
  Regrouping Freedom;
  bool SkipsNaN;
};

/// The scalars and pointers, declared outside \p Loop, that its body writes.
/// Leaves out the index, and those that a `private` clause covers, on the loop
/// or on the loops inside it. A `reduction` clause on the loop itself leaves
/// its variables out too; on an inner loop it vouches for the uses under it.
struct LoopScalars {
  /// Each iteration writes these before it reads them.
  std::vector<const clang::VarDecl *> Private;
  /// Used only to accumulate, with one operator.
  std::vector<ScalarReduction> Reductions;
  /// Written only under `atomic`.
  std::vector<const clang::VarDecl *> Atomic;
  /// The rest: a value may pass from one iteration to another.
  std::vector<const clang::VarDecl *> Carried;
};

/// \p Function holds the loop, here and below.
const LoopScalars &classifyScalars(const Program &P, const CountedLoop &Loop,
                                   const clang::FunctionDecl *Function);

struct Independence {
  /// Empty when the loop is independent. Otherwise, for `-Minfo`: which
  /// variable or call prevents it, and what would help.
  std::string Obstacle;
  /// If not empty, the loop is independent only when this is true. It is
  /// evaluated on the device just before the loop, has no side effects, and
  /// may use OFFLOADCC_DISJOINT.
  Formula Condition;
  /// Where Condition is false, the body may change the loop's bound.
  bool BoundMayChange = false;
};

/// Never guesses. Takes it that the caller privatises and reduces what
/// classifyScalars() finds and what the loop's own clauses list. A private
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
