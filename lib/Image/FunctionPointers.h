#ifndef OFFLOADCC_IMAGE_FUNCTIONPOINTERS_H
#define OFFLOADCC_IMAGE_FUNCTIONPOINTERS_H

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Copied data may hold the host's address of a marked function. Has the CPU
/// device take its own copy for that, in a call or a comparison. \p M has been
/// simplified, so the calls whose targets are known are direct.
void translateFunctionPointers(llvm::Module &M);

} // namespace offloadcc::image

#endif
