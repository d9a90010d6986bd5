#ifndef OFFLOADCC_IMAGE_CPU_PARALLELLOOPS_H
#define OFFLOADCC_IMAGE_CPU_PARALLELLOOPS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace offloadcc::image {

/// Clang tells the vectoriser that no memory passes between the iterations of
/// an `omp simd` loop, or of one with a dynamic schedule. That is false of a
/// private or local array, which every iteration reuses. This takes the promise
/// back from each loop that may store to the stack.
void registerStackStoreUnmarking(llvm::PassBuilder &Builder);

} // namespace offloadcc::image

#endif
