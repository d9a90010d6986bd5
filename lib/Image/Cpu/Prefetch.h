#ifndef OFFLOADCC_IMAGE_CPU_PREFETCH_H
#define OFFLOADCC_IMAGE_CPU_PREFETCH_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace offloadcc::image {

/// Has a vector loop that is in no other fetch its arrays ahead. Such a loop
/// passes over them once, and the processor's own prefetcher stops at each 4
/// KB.
void registerStreamPrefetcher(llvm::PassBuilder &Builder);

} // namespace offloadcc::image

#endif
