// In its default dialect of C, icc let every file define an `inline` function,
// as C99 does, and also call one that is defined elsewhere, as GNU C89 does.
// Under -std=c99 it inlined every call, so programs lack the external
// definition.
#ifndef OFFLOADCC_ICC_INLINES_H
#define OFFLOADCC_ICC_INLINES_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace offloadcc::driver {

/// \p M is from C. Under -fgnu89-inline, lets the linker merge the definitions
/// of its `inline` functions. Otherwise, has their calls use a copy of the
/// file's own.
void adaptInlines(llvm::Module &M, bool IsGnu89);

/// Does so before any other pass.
void registerInlineAdapter(llvm::PassBuilder &Builder, bool IsGnu89);

} // namespace offloadcc::driver

#endif
