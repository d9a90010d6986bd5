// Finds which elements a region touches through a pointer.
#ifndef OFFLOADCC_ANALYSIS_BOUNDS_H
#define OFFLOADCC_ANALYSIS_BOUNDS_H

#include "offloadcc/Analysis/Formula.h"
#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// `Pointer[Start:Length]`, in elements of the pointee's type. The host
/// evaluates the formulas at the directive. They have no side effects, and
/// Length is never negative.
struct InferredSection {
  Formula Start, Length;
  bool Written;
  /// For people, without the tests for loops that do not run: `0:n`.
  std::string Text;
  /// For `Pointer[i][j]` through rows that are pointers: the section of each.
  Formula RowStart = {}, RowLength = {};
};

/// The smallest section that holds every access that \p Region makes through
/// \p Pointer, which is a variable or a member such as `s->p`. Nothing if that
/// is not known: copying more than the program touches could leave the host's
/// allocation.
std::optional<InferredSection> inferSection(const Program &P,
                                            const Construct &Region,
                                            const clang::Expr *Pointer);

} // namespace offloadcc

#endif
