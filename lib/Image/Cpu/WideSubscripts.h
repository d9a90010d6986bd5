#ifndef OFFLOADCC_IMAGE_CPU_WIDESUBSCRIPTS_H
#define OFFLOADCC_IMAGE_CPU_WIDESUBSCRIPTS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace offloadcc::image {

/// C lets us assume that the `int` subscript `k * n + j + i` does not overflow,
/// but LLVM forgets that when it reorders the sum. A vectoriser must then test
/// that neighbouring values of `i` give neighbouring elements. This works out
/// such subscripts in 64 bits while the promise is still there.
void registerSubscriptWidening(llvm::PassBuilder &Builder);

} // namespace offloadcc::image

#endif
