#ifndef OFFLOADCC_IMAGE_OPTIMISER_H
#define OFFLOADCC_IMAGE_OPTIMISER_H

#include "offloadcc/Image/Images.h"

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace offloadcc::image {

/// The highest level at which any of the module's units asks to be optimised.
unsigned optLevel(const llvm::Module &M);

/// The first half of LLVM's pipeline, which hardly depends on the processor.
void simplify(llvm::Module &M, llvm::TargetMachine &Machine);

/// A quick build runs no loop as lanes, and neither unrolls nor interleaves.
enum class Effort { Quick, Full };

/// The second half, which vectorises, and the sanitizers that the units were
/// compiled for. \p Remarks may be null.
void optimise(llvm::Module &M, llvm::TargetMachine &Machine, Effort Wanted,
              std::vector<LoopRemark> *Remarks);

bool usesSanitizer(const llvm::Function &F);
bool usesSanitizer(const llvm::Module &M);

/// \p Pipeline is as opt's -passes takes it.
void runPasses(llvm::Module &M, llvm::TargetMachine &Machine,
               const char *Pipeline);
/// The same, with costs that are those of no processor.
void runPassesForNoTarget(llvm::Module &M, const char *Pipeline);

} // namespace offloadcc::image

#endif
