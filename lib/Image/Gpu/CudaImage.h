// Retargets the pruned host IR to NVPTX.
#ifndef OFFLOADCC_IMAGE_GPU_CUDAIMAGE_H
#define OFFLOADCC_IMAGE_GPU_CUDAIMAGE_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

struct CudaCode {
  /// Empty when there are obstacles.
  std::string Ptx;
  /// What keeps the program off a GPU, each as a message with its notes.
  std::vector<std::string> Obstacles;
  /// Whether one of those is an x86 intrinsic, or assembly.
  bool UsesX86 = false;
};

/// \p CudaPath is the toolkit's folder, or empty to look in the usual places.
llvm::Expected<CudaCode> buildCudaImage(const llvm::Module &Pruned,
                                        llvm::StringRef CudaPath);

} // namespace offloadcc::image

#endif
