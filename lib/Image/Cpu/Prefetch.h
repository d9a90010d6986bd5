#ifndef OFFLOADCC_IMAGE_CPU_PREFETCH_H
#define OFFLOADCC_IMAGE_CPU_PREFETCH_H

namespace llvm {
class Instruction;
class PassBuilder;
class Value;
} // namespace llvm

namespace offloadcc::image {

enum class Cache { First, Second };

/// Fetches the line at \p Offset bytes from \p Pointer.
void prefetch(llvm::Instruction &Before, llvm::Value *Pointer,
              llvm::Value *Offset, Cache Into);

/// Has a vector loop fetch ahead the arrays that its nest passes over once,
/// since the processor's own prefetcher stops at each 4 KB. A loop with more
/// arrays than that prefetcher follows fetches them all.
void registerStreamPrefetcher(llvm::PassBuilder &Builder);

} // namespace offloadcc::image

#endif
