// What an initialiser does besides computing its value.
#ifndef OFFLOADCC_IMAGE_UNIT_INITIALISEREFFECTS_H
#define OFFLOADCC_IMAGE_UNIT_INITIALISEREFFECTS_H

#include "LibraryEffects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace offloadcc::image {

/// Covers the functions that the code calls. It leaves out the paths that end
/// the program or throw, and the destructors that the code registers.
struct InitialiserEffects {
  Effect Worst = Effect::None;
  /// What has that effect, as in "uses 'fopen'".
  std::string Cause;
  /// The code asks whether it runs on a device.
  bool AsksForDevice = false;
  /// The variables that it uses, may change, and is seen to store to. Each
  /// holds the next.
  llvm::SetVector<llvm::GlobalVariable *> Used, MayChange, Stored;
  llvm::SetVector<llvm::Function *> Callees;
};

InitialiserEffects initialiserEffectsOf(llvm::Function &Code);
/// \p Blocks are of one function.
InitialiserEffects
initialiserEffectsOf(llvm::ArrayRef<llvm::BasicBlock *> Blocks);

/// Whether \p Global says that a static variable has been initialised.
bool isGuard(const llvm::GlobalVariable &Global);

/// Removes from \p Blocks the registration of each destructor whose effect is
/// above \p Limit.
void dropDestructors(llvm::ArrayRef<llvm::BasicBlock *> Blocks, Effect Limit);

} // namespace offloadcc::image

#endif
