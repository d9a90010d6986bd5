// Messages about the command as a whole, which have no place in a source file.
#ifndef OFFLOADCC_SUPPORT_MESSAGES_H
#define OFFLOADCC_SUPPORT_MESSAGES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/WithColor.h"

namespace offloadcc {

inline constexpr llvm::StringLiteral ProductName = "offloadcc";

inline void printError(const llvm::Twine &Text) {
  llvm::WithColor::error(llvm::errs(), ProductName) << Text << '\n';
}

inline void printWarning(const llvm::Twine &Text) {
  llvm::WithColor::warning(llvm::errs(), ProductName) << Text << '\n';
}

inline void printNote(const llvm::Twine &Text) {
  llvm::WithColor::note(llvm::errs(), ProductName) << Text << '\n';
}

/// Prints \p Result if it is a failure.
inline bool succeeded(llvm::Error Result) {
  if (!Result)
    return true;
  printError(llvm::toString(std::move(Result)));
  return false;
}

} // namespace offloadcc

#endif
