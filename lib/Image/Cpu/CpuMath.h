// Floating-point arithmetic in the CPU device's images.
#ifndef OFFLOADCC_IMAGE_CPU_CPUMATH_H
#define OFFLOADCC_IMAGE_CPU_CPUMATH_H

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace offloadcc::image {

/// A call that may set errno keeps its loop from being vectorised. Lets the
/// mathematical library leave errno alone, unless the device's code looks.
void dropUnreadErrno(llvm::Module &M);

/// Lets the vectoriser call glibc's vector functions, which are up to 4 ulp
/// out, wherever the user's flags allow approximate functions.
void offerVectorFunctions(llvm::Module &M, llvm::TargetMachine &Machine);

} // namespace offloadcc::image

#endif
