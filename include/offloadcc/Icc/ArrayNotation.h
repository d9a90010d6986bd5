// Where a file has icc's array notation. Numbers are entries of the TokenLog.
#ifndef OFFLOADCC_ICC_ARRAYNOTATION_H
#define OFFLOADCC_ICC_ARRAYNOTATION_H

#include "llvm/ADT/SmallVector.h"
#include <map>

namespace offloadcc {

/// `[start:length:stride]` in an expression.
struct ArraySection {
  unsigned Open;
  llvm::SmallVector<unsigned, 2> Colons = {};
};

/// `__sec_reduce_add` and the other built-in functions of the notation.
enum class SectionCall {
  // These have the type of an element.
  Add,
  Multiply,
  And,
  Or,
  Xor,
  Max,
  Min,
  // These are true or false.
  AllZero,
  AllNonzero,
  AnyZero,
  AnyNonzero,
  // These are indices.
  MaxIndex,
  MinIndex,
  ImplicitIndex
};

struct ArrayNotation {
  /// By the closing bracket.
  std::map<unsigned, ArraySection> Sections;
  /// By the name.
  std::map<unsigned, SectionCall> Calls;

  bool empty() const { return Sections.empty() && Calls.empty(); }
};

} // namespace offloadcc

#endif
