// Reads the markers by which a front end names its accesses; see Check.h.
#ifndef OFFLOADCC_CHECK_MARKEDACCESSES_H
#define OFFLOADCC_CHECK_MARKEDACCESSES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

namespace offloadcc::check {

using MarkedAccesses =
    llvm::DenseMap<const llvm::Instruction *, llvm::StringRef>;

/// Removes the markers. Those of arrays become calls of the checker.
MarkedAccesses takeMarkers(llvm::Module &M);

} // namespace offloadcc::check

#endif
