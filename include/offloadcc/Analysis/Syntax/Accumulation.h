// Recognises the ways in which people write a reduction.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_ACCUMULATION_H
#define OFFLOADCC_ANALYSIS_SYNTAX_ACCUMULATION_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// How freely the steps of a reduction can be shared among threads, with no
/// change to the result beyond the rounding of a sum or a product.
enum class Regrouping {
  InAnyOrder,
  /// Only in runs that are combined in order. The first of `0.0` and `-0.0` is
  /// the maximum that `if (x > m) m = x` keeps.
  InOrder,
  /// Not at all, as `ok = ok && f(i)` stops calling `f`.
  Never
};

/// A statement that only folds values into a scalar, such as `s += a[i]` or `if
/// (x > m) m = x`.
struct Accumulation {
  const clang::VarDecl *Variable;
  ReductionOperator Operator;
  /// The values that are folded in. They do not mention the variable.
  std::vector<const clang::Expr *> Operands;
  Regrouping Freedom = Regrouping::InAnyOrder;
  /// The statement uses `fmax` or `fmin`, which replace a NaN in the variable
  /// too.
  bool SkipsNaN = false;
};

std::optional<Accumulation> matchAccumulation(const Program &P,
                                              const clang::Stmt *S);

} // namespace offloadcc

#endif
