// Lowers a program's directives to plain C or C++ and calls to the runtime.
#ifndef OFFLOADCC_LOWER_LOWER_H
#define OFFLOADCC_LOWER_LOWER_H

#include "offloadcc/Plan/Plan.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

struct Lowered {
  Edits Changes;
  /// Goes before the user's first line.
  std::string Declarations = {};
  KernelInterfaces Interfaces = {};
  /// The globals that LEO regions name.
  llvm::SetVector<const clang::VarDecl *> Globals = {};
  /// The keys in ProgramPlan::Directives of those that need a more general
  /// candidate. If there are any, the rest of this is incomplete.
  std::vector<unsigned> TooSpecific = {};
};

/// Returns \p Given with the edits that carry out \p Plan.
Lowered lowerProgram(const Program &P, const ProgramPlan &Plan, Edits Given);

/// A program built from `--emit-source` has no image, so the functions that its
/// regions call use the host's globals. Returns code for the end of the file
/// that has the directives use those too.
std::string shareCalleeGlobals(const Program &P);

} // namespace offloadcc

#endif
