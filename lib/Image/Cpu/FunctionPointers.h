#ifndef OFFLOADCC_IMAGE_CPU_FUNCTIONPOINTERS_H
#define OFFLOADCC_IMAGE_CPU_FUNCTIONPOINTERS_H

namespace llvm {
class Module;
class Use;
} // namespace llvm

namespace offloadcc::image {

/// Copied data may hold the host's address of a marked function. Has the CPU
/// device take its own copy for that, in a call or a comparison. \p M has been
/// simplified, so the calls whose targets are known are direct.
void translateFunctionPointers(llvm::Module &M);

/// Copied data may also take the device's address of a function to the host.
/// Where the two copies could act differently, has the host's call go to its
/// own copy, or stop. Comes after translateFunctionPointers().
void redirectHostCalls(llvm::Module &M);

/// Whether \p U lets a function's address into the program's data.
bool takesAddress(const llvm::Use &U);

} // namespace offloadcc::image

#endif
