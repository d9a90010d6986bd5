// How the values in a loop differ between iterations that run side by side.
#ifndef OFFLOADCC_IMAGE_CPU_LANESTRIDES_H
#define OFFLOADCC_IMAGE_CPU_LANESTRIDES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include <optional>

namespace llvm {
class BasicBlock;
class Instruction;
class PHINode;
class Value;
} // namespace llvm

namespace offloadcc::image {

/// A loop's counters, each with its step.
using Inductions = llvm::MapVector<llvm::PHINode *, int64_t>;

/// Takes it that the lanes go round inner loops together.
class LaneStrides {
public:
  /// \p Blocks are the loop's, in reverse post-order.
  LaneStrides(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
              const Inductions &Counters);

  /// What each lane adds to the value of the one before; bytes, for a pointer.
  /// Nothing if that is not a constant.
  std::optional<int64_t> of(const llvm::Value *V) const {
    return Known.lookup(V).Stride;
  }
  bool isUniform(const llvm::Value *V) const { return of(V) == 0; }
  /// The condition that only some lanes may pass on their way into \p Block.
  llvm::Value *guardOf(const llvm::BasicBlock *Block) const;

private:
  struct LaneStride {
    std::optional<int64_t> Stride = 0;
    /// The stride holds after a sign extension too.
    bool IsExact = true;

    bool operator==(const LaneStride &) const = default;
  };

  LaneStride compute(const llvm::Instruction &Step) const;
  LaneStride merge(const llvm::PHINode &Join) const;
  LaneStride address(const llvm::Instruction &Step) const;

  /// What is outside the loop is absent, and so uniform.
  llvm::DenseMap<const llvm::Value *, LaneStride> Known;
  llvm::ArrayRef<llvm::BasicBlock *> Blocks;
};

} // namespace offloadcc::image

#endif
