// What the code around an access tells the race detector.
#ifndef OFFLOADCC_CHECK_ACCESSPATTERNS_H
#define OFFLOADCC_CHECK_ACCESSPATTERNS_H

#include "SourceNames.h"

namespace llvm {
class DominatorTree;
class Instruction;
} // namespace llvm

namespace offloadcc::check {

/// The flags of check.h, from OFFLOADCC_ACCESS_ATOMIC on, for the access that
/// \p Step makes through \p Pointer. Its function is not optimised.
int patternFlags(const llvm::Instruction &Step, const llvm::Value &Pointer,
                 const SourceNames &Names,
                 const llvm::DominatorTree &Dominators);

/// Whether \p Step takes a lock, or is an atomic or volatile access whose
/// result may decide what the thread does next.
bool maySynchronise(const llvm::Instruction &Step);

} // namespace offloadcc::check

#endif
