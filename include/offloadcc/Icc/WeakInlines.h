// In its default dialect of C, icc let every file define an `inline` function,
// as C99 does, and also call one that is defined elsewhere, as GNU C89 does.
#ifndef OFFLOADCC_ICC_WEAKINLINES_H
#define OFFLOADCC_ICC_WEAKINLINES_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace offloadcc::driver {

/// Lets the linker merge the definitions that -fgnu89-inline makes.
void weakenInlines(llvm::Module &M);

/// Does so before any other pass.
void registerWeakInlines(llvm::PassBuilder &Builder);

} // namespace offloadcc::driver

#endif
