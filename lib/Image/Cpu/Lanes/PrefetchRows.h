#ifndef OFFLOADCC_IMAGE_CPU_LANES_PREFETCHROWS_H
#define OFFLOADCC_IMAGE_CPU_LANES_PREFETCHROWS_H

#include "llvm/IR/PassManager.h"

namespace offloadcc::image {

/// Lanes that walk down the columns of an array touch a line or two of each
/// row, which the processor's prefetcher does not follow. This has \p Wide,
/// which is from widen(), fetch the lines that the next group of lanes will
/// want.
void prefetchNextColumns(llvm::Function &Wide,
                         llvm::FunctionAnalysisManager &Analyses);

} // namespace offloadcc::image

#endif
