// Where a file has icc's array notation. Numbers are entries of the TokenLog.
#ifndef OFFLOADCC_ICC_ARRAYNOTATION_H
#define OFFLOADCC_ICC_ARRAYNOTATION_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSwitch.h"
#include <map>
#include <optional>

namespace offloadcc {

/// `[start:length:stride]` in an expression.
struct ArraySection {
  unsigned Open;
  llvm::SmallVector<unsigned, 2> Colons = {};
};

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

inline std::optional<SectionCall> sectionCallNamed(llvm::StringRef Name) {
  if (!Name.consume_front("__sec_"))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<SectionCall>>(Name)
      .Case("reduce_add", SectionCall::Add)
      .Case("reduce_mul", SectionCall::Multiply)
      .Case("reduce_and", SectionCall::And)
      .Case("reduce_or", SectionCall::Or)
      .Case("reduce_xor", SectionCall::Xor)
      .Case("reduce_max", SectionCall::Max)
      .Case("reduce_min", SectionCall::Min)
      .Case("reduce_all_zero", SectionCall::AllZero)
      .Case("reduce_all_nonzero", SectionCall::AllNonzero)
      .Case("reduce_any_zero", SectionCall::AnyZero)
      .Case("reduce_any_nonzero", SectionCall::AnyNonzero)
      .Case("reduce_max_ind", SectionCall::MaxIndex)
      .Case("reduce_min_ind", SectionCall::MinIndex)
      .Case("implicit_index", SectionCall::ImplicitIndex)
      .Default(std::nullopt);
}

struct ArrayNotation {
  /// By the closing bracket.
  std::map<unsigned, ArraySection> Sections;
  /// By the name.
  std::map<unsigned, SectionCall> Calls;

  bool empty() const { return Sections.empty() && Calls.empty(); }
};

} // namespace offloadcc

#endif
