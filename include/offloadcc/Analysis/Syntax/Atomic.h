// The parts of the statement under `atomic`.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_ATOMIC_H
#define OFFLOADCC_ANALYSIS_SYNTAX_ATOMIC_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

struct AtomicOperation {
  enum { Read, Write, Update } Kind = Update;
  const clang::Expr *Target = nullptr;
  /// What is written, or the other operand of an update; null for `++`, `--`.
  const clang::Expr *Value = nullptr;
  clang::BinaryOperatorKind Operator = clang::BO_Add;
  /// `x = value - x`.
  bool ValueFirst = false;
  /// Where a value of the target is stored, or null.
  const clang::Expr *Captured = nullptr;
  bool CapturesOld = true;
};

/// Nothing if the statement has no form that its clause allows.
std::optional<AtomicOperation> matchAtomic(const Construct &Atomic);

/// The `x` of `x += 1` under \p C. Null if that is not a valid `atomic`.
const clang::Expr *atomicTargetOf(const Construct &C);

} // namespace offloadcc

#endif
