// The functions of offloadcc/check.h, as the passes name them.
#ifndef OFFLOADCC_CHECK_CALLS_H
#define OFFLOADCC_CHECK_CALLS_H

#include "llvm/IR/IRBuilder.h"

namespace offloadcc::check {

inline constexpr llvm::StringLiteral Prefix = "offloadcc_check_",
                                     HostPrefix = "offloadcc_check_host_",
                                     DevicePrefix = "offloadcc_check_device_";

/// Calls the checker in a way that keeps few optimisations from the user's
/// code: as far as LLVM knows, it touches none of the program's memory.
llvm::CallInst *emitCall(llvm::IRBuilder<> &Builder, const llvm::Twine &Name,
                         llvm::ArrayRef<llvm::Value *> Arguments);

/// An offloadcc_access_site. \p File and \p Name point to text.
llvm::Constant *makeSite(llvm::Module &M, llvm::Constant *File,
                         llvm::Constant *Name, unsigned Line, int Flags);

/// The same for the line of the builder's debug location.
llvm::Constant *siteAt(llvm::IRBuilder<> &Builder, llvm::StringRef Name,
                       int Flags);

/// A string constant, of which \p M has one for each text.
llvm::Constant *makeText(llvm::Module &M, llvm::StringRef Text);

/// The bytes of \p Local, as a 64-bit number.
llvm::Value *sizeOf(llvm::IRBuilder<> &Builder, llvm::AllocaInst &Local);

/// The path as the compiler was given it, or an absolute one.
std::string pathOf(const llvm::DILocation &Where);

/// Whether \p Pointer leads to a constant, or to a local variable that no
/// directive can have named.
bool cannotBeMapped(const llvm::Value *Pointer,
                    llvm::DenseMap<const llvm::Value *, bool> &Known);

} // namespace offloadcc::check

#endif
