// Splits a module's start-up code by the global that each initialiser is for.
#ifndef OFFLOADCC_IMAGE_UNIT_CONSTRUCTORS_H
#define OFFLOADCC_IMAGE_UNIT_CONSTRUCTORS_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace offloadcc::image {

struct Constructor {
  llvm::Function *Code;
  int Priority;
  /// The global that Code initialises, or Code itself when it is the user's own
  /// function or initialises nothing.
  llvm::GlobalValue *Subject;
};

/// What \p Table, llvm.global_ctors or llvm.global_dtors, runs, in order.
std::vector<Constructor> listConstructors(llvm::Module &M,
                                          llvm::StringRef Table);

/// The same, and removes the table.
std::vector<Constructor> takeConstructors(llvm::Module &M,
                                          llvm::StringRef Table);

/// Replaces llvm.global_ctors with an external kernel called \p Name, for the
/// runtime to launch. Returns null if there is nothing to construct.
llvm::Function *makeConstructorKernel(llvm::Module &M, llvm::StringRef Name);

} // namespace offloadcc::image

#endif
