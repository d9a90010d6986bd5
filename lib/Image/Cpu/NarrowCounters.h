#ifndef OFFLOADCC_IMAGE_CPU_NARROWCOUNTERS_H
#define OFFLOADCC_IMAGE_CPU_NARROWCOUNTERS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace offloadcc::image {

/// LLVM 22's vectoriser takes a run-time test that a 32-bit counter does not
/// wrap as proof that a narrower one does not. So beside `a[(unsigned)i]` it
/// reads `t[i % 4]` as `t[i]`. This hides each counter of under 32 bits from
/// it.
void registerNarrowCounterHiding(llvm::PassBuilder &Builder);

} // namespace offloadcc::image

#endif
