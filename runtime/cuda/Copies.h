// Moves boxes between the host and a GPU.
//
// The program's own memory is never pinned in place: the runtime cannot see it
// being freed, and a stale registration would copy the old pages.
#ifndef OFFLOADCC_RUNTIME_CUDA_COPIES_H
#define OFFLOADCC_RUNTIME_CUDA_COPIES_H

#include "cuda/Gpu.h"

namespace offloadcc::rt::cuda {

/// Hands \p Bytes to the driver, which may read pageable memory at once.
void enqueueCopy(Gpu &Owner, StreamHandle *Queue, Direction Way,
                 const Box &Bytes);

/// Runs \p Task on the driver's thread when the stream reaches it.
void enqueueTask(Gpu &Owner, StreamHandle *Queue, std::function<void()> Task);

/// One stream's asynchronous copies from and to pageable memory, which pass
/// through pinned buffers. Not thread-safe.
class StagedCopies {
public:
  explicit StagedCopies(Gpu &Owner) : Owner(Owner) {}
  StagedCopies(const StagedCopies &) = delete;
  /// The copies have finished.
  ~StagedCopies();

  /// \p Queue's order keeps one copy from meeting the next in the buffers.
  void enqueue(StreamHandle *Queue, Direction Way, const Box &Bytes);

private:
  const PinnedBuffer &buffer(std::size_t Part);
  /// Holds the later work of \p Second until that of \p First so far is done.
  void order(StreamHandle *First, StreamHandle *Second);

  Gpu &Owner;
  std::vector<PinnedBuffer> Buffers;
  /// Fills or empties one buffer while the GPU works on another.
  StreamHandle *HostSide = nullptr;
  EventHandle *Handover = nullptr;
};

/// Copies through pinned buffers before it returns.
void copyNow(Gpu &Owner, StreamHandle *Queue, Direction Way, const Box &Bytes);

} // namespace offloadcc::rt::cuda

#endif
