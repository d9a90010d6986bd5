// Splits a module's start-up code by the global that each piece is for.
#ifndef OFFLOADCC_IMAGE_CONSTRUCTORS_H
#define OFFLOADCC_IMAGE_CONSTRUCTORS_H

#include "llvm/ADT/ArrayRef.h"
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

/// Removes the array \p Table, llvm.global_ctors or llvm.global_dtors, and
/// returns what it ran, in order.
std::vector<Constructor> takeConstructors(llvm::Module &M,
                                          llvm::StringRef Table);

/// Has \p M run \p Kept when it is loaded, in order.
void putConstructors(llvm::Module &M, llvm::ArrayRef<Constructor> Kept);

} // namespace offloadcc::image

#endif
