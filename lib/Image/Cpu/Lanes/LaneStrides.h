// The values that grow by a constant from each lane to the next. A pointer of
// that kind may let the lanes load or store one vector.
#ifndef OFFLOADCC_IMAGE_CPU_LANES_LANESTRIDES_H
#define OFFLOADCC_IMAGE_CPU_LANES_LANESTRIDES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <optional>

namespace llvm {
class Instruction;
class PHINode;
class Value;
} // namespace llvm

namespace offloadcc::image {

class Divergence;
struct Iteration;

/// Lane `n` has the first lane's value plus `n * Step`, modulo the type's
/// range.
struct LaneStride {
  /// In bytes, for a pointer.
  int64_t Step = 0;
  /// The sum does not wrap as a signed number, if the first lane is running.
  bool IsExact = true;
  /// It holds only if this instruction's first operand does not wrap between
  /// the first lane and the last, which takes a test at run time.
  bool NeedsTest = false;
  /// It holds only if such a test passes, here or in some operand.
  bool IsConditional = false;

  bool operator==(const LaneStride &) const = default;
};

class LaneStrides {
public:
  LaneStrides(const Iteration &It, const Divergence &Flow,
              const llvm::DenseSet<const llvm::Value *> &Interleaved);

  /// A uniform value has a step of 0.
  std::optional<LaneStride> of(const llvm::Value *V) const;

private:
  std::optional<LaneStride> compute(const llvm::Instruction &Step) const;
  std::optional<LaneStride> merge(const llvm::PHINode &Join) const;

  const Divergence &Flow;
  llvm::DenseMap<const llvm::Value *, std::optional<LaneStride>> Known;
};

} // namespace offloadcc::image

#endif
