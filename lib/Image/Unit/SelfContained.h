// The host's build of a kernel hardly ever runs, and optimising it takes as
// long as optimising the device's. Where the two do the same, the host borrows
// the device's. See OFFLOADCC_ENTRY_SELF_CONTAINED.
#ifndef OFFLOADCC_IMAGE_UNIT_SELFCONTAINED_H
#define OFFLOADCC_IMAGE_UNIT_SELFCONTAINED_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Whether nothing that \p Kernel reaches can tell which copy of the code it is
/// in: no variable, no pointer to a function, and no code of another file.
bool isSelfContained(llvm::Function &Kernel);

/// Whether the merged units define a function that isSelfContained(), which
/// sees one file, takes to be the library's.
bool replacesLibrary(const llvm::Module &Program);

/// Leaves \p Kernels unoptimised, with the functions that only they call.
void skipOptimising(llvm::ArrayRef<llvm::Function *> Kernels);

} // namespace offloadcc::image

#endif
