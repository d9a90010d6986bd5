// `--check`: announces each load and store to the runtime's data checker.
#ifndef OFFLOADCC_CHECK_CHECK_H
#define OFFLOADCC_CHECK_CHECK_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace offloadcc {

/// \p M is not optimised yet, so that only the accesses that the user wrote are
/// announced. It needs line numbers and the names of values.
void addChecks(llvm::Module &M);

/// Has the pipelines of \p Builder start with addChecks(), and optimise them.
void registerChecks(llvm::PassBuilder &Builder);

/// Turns a host's checks into a device's. Does nothing to a module without any.
void moveChecksToDevice(llvm::Module &M);

/// Has the pipelines of \p Builder drop needless checks and take the others out
/// of inner loops. Changes nothing in a module without any.
void registerCheckOptimisations(llvm::PassBuilder &Builder);

} // namespace offloadcc

#endif
