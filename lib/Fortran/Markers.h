// Replaces directives by calls, so that flang sees plain Fortran. It then
// checks and evaluates each clause's expressions in their scope, and lowers
// each loop as it would without a directive. `!$acc data copy(a(1:n))` becomes
//
//   block
//   use offloadcc_markers
//   call offloadcc_mark_operand(7)
//   call offloadcc_mark_value(a(1:n))
//   call offloadcc_mark_begin(7)
//   end block
//
// where 7 is the directive's number. `routine` and `declare` stand among the
// declarations and go into module files, so those are left to flang.
#ifndef OFFLOADCC_FORTRAN_MARKERS_H
#define OFFLOADCC_FORTRAN_MARKERS_H

#include "Directive.h"
#include <deque>

namespace offloadcc::fortran {

struct MarkedSource {
  std::string Text;
  /// For each character, the one of the original that it stands for.
  std::vector<const char *> Origins;
  /// By number. Empty if the source needs no change.
  std::deque<Directive> Directives;
};

/// \p Source is preprocessed, with one statement on each line. It must outlive
/// the result.
MarkedSource markDirectives(llvm::StringRef Source, Locator Locate,
                            Diagnostics &Diags);

/// Reports Intel's offload directives, in \p Source and in the file \p Path
/// that it is from. flang would pass over them.
void refuseIntelOffload(llvm::StringRef Source, llvm::StringRef Path,
                        Locator Locate, Diagnostics &Diags);

} // namespace offloadcc::fortran

#endif
