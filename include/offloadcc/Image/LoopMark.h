// How a front end tells the CPU device that a loop's iterations are
// independent, as OFFLOADCC_OUTER_INDEPENDENT does. x86 ignores this hint.
#ifndef OFFLOADCC_IMAGE_LOOPMARK_H
#define OFFLOADCC_IMAGE_LOOPMARK_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace offloadcc {

inline constexpr llvm::StringLiteral LoopMarkName =
    "llvm.loop.pipeline.initiationinterval";

/// The hint's value. Its low bits tell it from a user's own.
constexpr int loopMark(unsigned Line) { return 0xacc + Line % 500000 * 0x1000; }

/// Nothing if \p Value is no mark.
constexpr std::optional<unsigned> lineOfLoopMark(int Value) {
  return Value % 0x1000 == 0xacc ? std::optional<unsigned>(Value / 0x1000)
                                 : std::nullopt;
}

} // namespace offloadcc

#endif
