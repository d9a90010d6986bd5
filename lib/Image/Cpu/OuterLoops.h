#ifndef OFFLOADCC_IMAGE_CPU_OUTERLOOPS_H
#define OFFLOADCC_IMAGE_CPU_OUTERLOOPS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace offloadcc::image {

/// Vectorises loops under OFFLOADCC_OUTER_INDEPENDENT or `omp simd`, where LLVM
/// takes only innermost ones. Each iteration keeps its own order of operations.
void registerOuterLoopVectoriser(llvm::PassBuilder &Builder);

} // namespace offloadcc::image

#endif
