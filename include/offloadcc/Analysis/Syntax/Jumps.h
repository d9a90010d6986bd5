// The ways into and out of a statement, other than its start and its end.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_JUMPS_H
#define OFFLOADCC_ANALYSIS_SYNTAX_JUMPS_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// For each kind of jump, the first one that leaves the statement, or null.
struct Jumps {
  const clang::Stmt *Break = nullptr, *Continue = nullptr;
  /// A `return` or a `goto`.
  const clang::Stmt *Far = nullptr;
  /// A `throw`, a computed `goto` or an `asm goto`, which may or may not leave.
  const clang::Stmt *Possible = nullptr;
  /// Whether the statement has a label, or a `case` of a `switch` around it.
  bool HasEntry = false;

  /// A jump that certainly goes outside, or null.
  const clang::Stmt *certain() const {
    return Far ? Far : Break ? Break : Continue;
  }
  /// For the body of a loop: a jump that may end the loop early, or null.
  const clang::Stmt *outOfLoop() const {
    return Far ? Far : Break ? Break : Possible;
  }
};

/// \p S may be null.
Jumps jumpsOf(const Program &P, const clang::Stmt *S);

} // namespace offloadcc

#endif
