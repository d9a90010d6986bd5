#ifndef OFFLOADCC_IMAGE_CPU_CPUIMAGE_H
#define OFFLOADCC_IMAGE_CPU_CPUIMAGE_H

#include "Image.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc {
struct ImageOptions;
} // namespace offloadcc

namespace offloadcc::image {

/// Builds \p Pruned, which it consumes, into a shared object for each x86-64
/// level that could make a difference. The lowest level comes first.
llvm::Expected<std::vector<Image>> buildCpuImages(llvm::Module &Pruned,
                                                  const ImageOptions &Opts);

} // namespace offloadcc::image

#endif
