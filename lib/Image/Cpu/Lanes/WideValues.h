// Writes the instructions of an iteration for several lanes at once.
#ifndef OFFLOADCC_IMAGE_CPU_LANES_WIDEVALUES_H
#define OFFLOADCC_IMAGE_CPU_LANES_WIDEVALUES_H

#include "Legality.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace offloadcc::image {

/// A value with a stride is kept as the first lane's scalar, and any other as a
/// vector. One whose stride needs a test is kept as both.
class WideValues {
public:
  WideValues(const LaneAnalysis &Known, unsigned Width,
             const llvm::TargetTransformInfo &Target,
             llvm::IRBuilder<> &Builder)
      : Known(Known), Width(Width), Target(Target), Builder(Builder) {}

  /// Writes \p Step, which is no phi or terminator, at the builder's place. The
  /// lanes outside \p Mask touch no memory and cannot trap.
  void widen(llvm::Instruction &Step, llvm::Value *Mask);
  /// Whether what widen() writes is harmless when the mask is empty.
  bool needsNoLane(const llvm::Instruction &Step) const;

  /// Whether \p Original is kept only as a scalar.
  bool isScalar(const llvm::Value *Original) const;
  void define(const llvm::Value *Original, llvm::Value *Wide);
  llvm::Value *firstLane(llvm::Value *Original) const;
  llvm::Value *allLanes(llvm::Value *Original);

  llvm::Type *wideType(llvm::Type *Each) const {
    return llvm::FixedVectorType::get(Each, Width);
  }
  /// A variable of the function that is being written.
  llvm::AllocaInst *addVariable(llvm::Type *Held);

private:
  llvm::Value *copyScalar(llvm::Instruction &Step);
  llvm::Value *copyVector(llvm::Instruction &Step, llvm::Value *Mask);
  llvm::Value *testStride(llvm::Instruction &Step, const LaneStride &Stride);
  llvm::Value *addSteps(llvm::Value *Lanes, int64_t Step);
  llvm::Value *widenArray(llvm::AllocaInst &Array);
  llvm::Value *widenInterleaved(llvm::GetElementPtrInst &Address);
  llvm::Value *widenAccess(llvm::Instruction &Access, llvm::Value *Mask);
  llvm::Value *accessInterleaved(llvm::Instruction &Access, llvm::Value *Mask);
  llvm::Value *accessRow(llvm::Instruction &Access, llvm::Value *Mask,
                         bool IsReversed);
  bool hasInstructionFor(const llvm::Instruction &Access) const;
  llvm::Value *accessOneByOne(llvm::Instruction &Access, int64_t Step);
  llvm::Value *accessEach(llvm::Instruction &Access, llvm::Value *Pointers,
                          llvm::Value *Mask);
  llvm::Value *widenCall(llvm::CallInst &Call, llvm::Value *Mask);
  llvm::Value *callIntrinsic(llvm::CallInst &Call);
  llvm::Value *callVectorLibrary(llvm::CallInst &Call, llvm::Value *Mask);
  llvm::Value *callForEachLane(llvm::CallInst &Call, llvm::Value *Mask);

  const LaneAnalysis &Known;
  unsigned Width;
  const llvm::TargetTransformInfo &Target;
  llvm::IRBuilder<> &Builder;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> Scalars, Vectors;
  /// For a conditional stride, whether it holds.
  llvm::DenseMap<const llvm::Value *, llvm::Value *> Tests;
};

} // namespace offloadcc::image

#endif
