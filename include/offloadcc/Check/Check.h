// `--check`: announces each load and store to the runtime's data checker.
#ifndef OFFLOADCC_CHECK_CHECK_H
#define OFFLOADCC_CHECK_CHECK_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace offloadcc {

/// \p M is not optimised yet, so that only the accesses that the user wrote are
/// announced. Lines and names come from its debug information.
void addChecks(llvm::Module &M);

/// The same for a front end that marks the accesses itself, by calls that this
/// removes. Those to NameMarker take an address and a name, and come before the
/// address's next load, store or atomic operation. Those to ArrayMarker take an
/// offloadcc_descriptor, a name, and whether the array is written.
void addMarkedChecks(llvm::Module &M);
inline constexpr llvm::StringLiteral NameMarker = "offloadcc_marker_name",
                                     ArrayMarker = "offloadcc_marker_array";

/// How much debug information goes into an object: as with no `-g`, with
/// `-gline-directives-only`, with `-gline-tables-only` and with `-g`.
enum class DebugLevel { None, Directives, Lines, Full };

/// Drops the debug information that was made only for addChecks(). Instructions
/// keep their lines, which the checks' optimisations use.
void limitDebugInfo(llvm::Module &M, DebugLevel Level);

/// Has the pipelines of \p Builder start with addChecks() and limitDebugInfo(),
/// and optimise the checks.
void registerChecks(llvm::PassBuilder &Builder, DebugLevel Level);

/// Turns a host's checks into a device's. Does nothing to a module without any.
void moveChecksToDevice(llvm::Module &M);

/// Has the pipelines of \p Builder drop needless checks and take the others out
/// of inner loops. Changes nothing in a module without any.
void registerCheckOptimisations(llvm::PassBuilder &Builder);

} // namespace offloadcc

#endif
