// Finds which elements a region touches through a pointer.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_BOUNDS_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_BOUNDS_H

#include "offloadcc/Analysis/Symbolic/Formula.h"
#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// An integer that the host reads to work out a formula, and that the region
/// reads too. If the device has a copy of its own, the two may differ.
struct HostRead {
  Formula Address;
  uint64_t Size;
  /// For people.
  std::string Text;
  /// Set if the integer is a variable, of which the region may have the host's
  /// value.
  const clang::VarDecl *Variable;
};

/// `Pointer[Start:Length]`, in elements of the pointee's type. The host
/// evaluates the formulas at the directive. They have no side effects, and
/// Length is never negative. It is 0 too where the section is not known after
/// all, as when a subscript wraps around.
struct InferredSection {
  Formula Start, Length;
  bool Written;
  /// For people, without the tests for loops that do not run: `0:n`.
  std::string Text;
  /// For `Pointer[i][j]` through rows that are pointers: the section of each.
  Formula RowStart = {}, RowLength = {};
  /// Stored data decides whether the region reaches an end of the section, as
  /// in `if (mask[i]) a[i] = 0`. The host's object may be shorter, or null.
  bool MayOvershoot = false;
  /// The section is right only if the device sees these as the host does.
  std::vector<HostRead> Reads = {};
};

struct SectionInference {
  /// Nothing if the section is not known: copying more than the program touches
  /// could leave the host's allocation.
  std::optional<InferredSection> Section = {};
  /// There is no section, and the region is past a limit of the analysis.
  bool IsPastLimit = false;
};

/// The smallest section that holds every access that \p Region makes through
/// \p Pointer, which is a variable or a member such as `s->p`.
SectionInference inferSection(const Program &P, const Construct &Region,
                              const clang::Expr *Pointer);

} // namespace offloadcc

#endif
