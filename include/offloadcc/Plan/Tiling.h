// Finds the regions whose arrays the runtime may stream in tiles.
#ifndef OFFLOADCC_PLAN_TILING_H
#define OFFLOADCC_PLAN_TILING_H

#include "offloadcc/Plan/Kernel.h"

namespace offloadcc {

/// See offloadcc_footprint.
struct Footprint {
  /// A pointer variable or an array.
  const clang::Expr *Data;
  Formula First, Last, Step;
};

/// The host evaluates its formulas at the directive. They read only scalar
/// variables.
struct Tiling {
  /// Counts up by 1.
  CountedLoop Loop;
  /// The rest holds only if this is true. May be empty.
  Formula Condition;
  std::vector<Footprint> Footprints;
};

/// \p S without its directives, and without braces that hold one statement.
const clang::Stmt *onlyStatement(const Program &P, const clang::Stmt *S);

/// Nothing unless \p K is one parallel loop, all of whose accesses are known,
/// and which touches some array that the region copies only near its index.
/// Says so under `-Minfo`.
std::optional<Tiling> planTiling(const Program &P, const Kernel &K);

} // namespace offloadcc

#endif
