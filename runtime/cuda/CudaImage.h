#ifndef OFFLOADCC_RUNTIME_CUDA_CUDAIMAGE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDAIMAGE_H

#include "cuda/Gpu.h"
#include <atomic>

namespace offloadcc::rt::cuda {

/// What Launch::Kernel points at.
struct Kernel {
  FunctionHandle *Function = nullptr;
  bool UsesHeap = false, NeedsTeam = false, IsOneLoop = false;
  /// Its build for a launch that fits, or null.
  Kernel *Fitted = nullptr;
  /// The size of block that it was built for, or 0.
  offloadcc_index Lanes = 0;
  /// In a block, as its registers allow; 0 until it is first launched.
  std::atomic<int> MaxThreads = 0;
  /// Blocks of the size last asked about that fit at once, above that size.
  std::atomic<std::uint64_t> Residency = 0;

  int maxThreads(Gpu &Owner);
  /// How many blocks of \p Threads the whole GPU holds at once.
  offloadcc_index residentBlocks(Gpu &Owner, unsigned Threads);
};

/// The module's PTX, or null.
const char *ptxOf(const offloadcc_module &Module);

/// The image does its own copies and launches on \p Work.
std::unique_ptr<Image> loadCudaImage(Gpu &Owner, const char *Ptx, Stream &Work);

} // namespace offloadcc::rt::cuda

#endif
