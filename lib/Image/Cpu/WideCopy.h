// Copies a loop's body so that one trip does several iterations.
#ifndef OFFLOADCC_IMAGE_CPU_WIDECOPY_H
#define OFFLOADCC_IMAGE_CPU_WIDECOPY_H

#include "LaneStrides.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace offloadcc::image {

/// Whether copyWide() can handle \p Step.
bool canWiden(const llvm::Instruction &Step, const LaneStrides &Strides);

/// Whether the lanes of a load or a store touch neighbouring elements.
bool isConsecutive(const llvm::Instruction &Access, const LaneStrides &Strides);

/// Fills \p Copies with the new blocks, and with the first lane's copy of each
/// value that has a stride. The copy's counters and its latch's branch are left
/// to the caller.
void copyWide(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
              const LaneStrides &Strides, unsigned Width,
              llvm::ValueToValueMapTy &Copies);

} // namespace offloadcc::image

#endif
