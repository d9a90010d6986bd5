// The macros that icc defined only when it compiled for the card.
#ifndef OFFLOADCC_ICC_DEVICEMACROS_H
#define OFFLOADCC_ICC_DEVICEMACROS_H

#include "clang/Lex/Preprocessor.h"

namespace offloadcc {

constexpr llvm::StringLiteral DeviceMacros[] = {"__MIC__", "__KNC__",
                                                "__TARGET_ARCH_MIC"};

/// Whether \p PP has met the name of one of DeviceMacros. A test of one may
/// hide in any macro.
inline bool sawDeviceMacro(const clang::Preprocessor &PP) {
  const clang::IdentifierTable &Names = PP.getIdentifierTable();
  return llvm::any_of(DeviceMacros, [&](llvm::StringRef Macro) {
    return Names.find(Macro) != Names.end();
  });
}

} // namespace offloadcc

#endif
