// Optimises and compiles the partitions of the CPU device's code.
#ifndef OFFLOADCC_IMAGE_CPU_OBJECTS_H
#define OFFLOADCC_IMAGE_CPU_OBJECTS_H

#include "offloadcc/Image/Images.h"

namespace offloadcc::image {

/// One partition, for one level of x86-64.
struct CompiledPartition {
  std::string Object;
  /// The optimised IR, under ImageOptions::KeepsListings.
  std::string Listing;
  /// Under ImageOptions::ExplainsLoops.
  std::vector<LoopRemark> Remarks;
};

/// For each of \p Levels, which rise, the result of each of \p Partitions.
llvm::Expected<std::vector<std::vector<CompiledPartition>>>
compilePartitions(llvm::ArrayRef<std::string> Partitions,
                  llvm::ArrayRef<unsigned> Levels, const ImageOptions &Opts);

} // namespace offloadcc::image

#endif
