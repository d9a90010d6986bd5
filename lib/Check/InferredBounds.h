#ifndef OFFLOADCC_CHECK_INFERREDBOUNDS_H
#define OFFLOADCC_CHECK_INFERREDBOUNDS_H

#include "SourceNames.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace offloadcc::check {

/// The instructions by which generated code works out inferred sections and
/// estimates trips. Their reads are not the program's, and the runtime deals
/// with a stale bound.
/// \p F is as Clang wrote it.
llvm::DenseSet<const llvm::Instruction *>
findInferredBounds(const llvm::Function &F, const SourceNames &Names);

} // namespace offloadcc::check

#endif
