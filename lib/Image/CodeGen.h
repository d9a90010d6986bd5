// Small steps between LLVM modules and bytes that several files need.
#ifndef OFFLOADCC_IMAGE_CODEGEN_H
#define OFFLOADCC_IMAGE_CODEGEN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>

namespace llvm {
class Constant;
class GlobalVariable;
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace offloadcc::image {

std::string toBitcode(const llvm::Module &M);

/// \p Elements have one type, and there is at least one.
llvm::Constant *makeArray(llvm::ArrayRef<llvm::Constant *> Elements);

llvm::GlobalVariable *addPrivateConstant(llvm::Module &M, llvm::Constant *Value,
                                         llvm::StringRef Name);

/// Keeps the errors that LLVM reports through a context, which would otherwise
/// end the process. Warnings are dropped: the host's compile gave them.
class ErrorLog {
public:
  explicit ErrorLog(llvm::LLVMContext &Context);
  ~ErrorLog();
  ErrorLog(const ErrorLog &) = delete;

  llvm::Error take();

private:
  llvm::LLVMContext &Context;
  std::string Text;
};

/// Makes position-independent code for x86-64 Linux, in the code model of \p M.
std::unique_ptr<llvm::TargetMachine> createHostMachine(const llvm::Module &M,
                                                       unsigned OptLevel);

llvm::Expected<std::string> emitObject(llvm::Module &M,
                                       llvm::TargetMachine &Machine);

} // namespace offloadcc::image

#endif
