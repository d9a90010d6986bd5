// Lowers a program's directives to plain C or C++ and calls to the runtime.
#ifndef OFFLOADCC_LOWER_LOWER_H
#define OFFLOADCC_LOWER_LOWER_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

/// What the host's and the device's builds of a LEO kernel must agree on.
struct KernelInterface {
  /// A name for each argument, in order.
  std::vector<std::string> Arguments;
  /// The outer variables that it uses, globals too.
  std::vector<std::string> Variables;
  /// The data that moves with no clause, and whether each comes back.
  std::map<std::string, bool> Moved;
};

/// By the name of the kernel.
using KernelInterfaces = std::map<std::string, KernelInterface>;

struct Lowered {
  /// Goes before the user's first line.
  std::string Prelude;
  KernelInterfaces Interfaces;
  /// The globals that LEO regions name.
  llvm::SetVector<const clang::VarDecl *> Globals;
};

/// Adds to \p Changes. \p Device is what the device's pass found, if there was
/// one. The program must have passed validate().
Lowered lowerDirectives(const Program &P, const KernelInterfaces &Device,
                        Edits &Changes);

/// A program built from `--emit-source` has no image, so the functions that its
/// regions call use the host's globals. Returns code for the end of the file
/// that has the directives use those too.
std::string shareCalleeGlobals(const Program &P);

} // namespace offloadcc

#endif
