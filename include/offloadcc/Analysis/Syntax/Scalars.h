// Sorts the scalars that a loop writes by what running it in parallel would
// need.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_SCALARS_H
#define OFFLOADCC_ANALYSIS_SYNTAX_SCALARS_H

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

/// \p Function holds the loop.
const LoopScalars &classifyScalars(const Program &P, const CountedLoop &Loop,
                                   const clang::FunctionDecl *Function);

} // namespace offloadcc

#endif
