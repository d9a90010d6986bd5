// The calls of offloadcc/races.h. Rewritten source has those for OpenACC's
// loops, and these steps add the rest. All but the last work on code that is
// not optimised.
#ifndef OFFLOADCC_CHECK_RACEMARKERS_H
#define OFFLOADCC_CHECK_RACEMARKERS_H

#include "SourceNames.h"
#include "llvm/IR/IRBuilder.h"

namespace offloadcc::check {

inline constexpr llvm::StringLiteral MarkerCallPrefix = "offloadcc_race_";

/// Calls `offloadcc_race_` + \p Name, which may read any memory.
llvm::CallInst *emitMarker(llvm::IRBuilder<> &Builder, llvm::StringRef Name,
                           llvm::Type *Result,
                           llvm::ArrayRef<llvm::Value *> Arguments = {});

/// Whether \p V calls `offloadcc_race_` + \p Name.
bool isMarker(const llvm::Value &V, llvm::StringRef Name);

/// Has each read of a private scalar test that the scalar has been set.
/// Removes the calls of offloadcc_race_unset_scalar.
void checkPrivateScalars(llvm::Function &F, const SourceNames &Names);

/// Marks the iterations of OpenMP's worksharing loops.
void markOpenMpLoops(llvm::Function &F, const SourceNames &Names);

/// Gives each marked loop that may go unwatched a copy without markers, which
/// can be optimised like any other.
void copyUnwatchedLoops(llvm::Function &F);

/// Runs on one thread each OpenMP team that has a marked loop, unless it can
/// tell how many threads it has. \p M is a device's whole program.
void watchOpenMpTeams(llvm::Module &M);

/// For the host's code, where no loop is watched.
void eraseMarkers(llvm::Function &F);

} // namespace offloadcc::check

#endif
