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

/// Copies through \p Staging, and touches host memory only when the stream
/// reaches the copy.
void enqueueStagedCopy(Gpu &Owner, StreamHandle *Queue, Direction Way,
                       const Box &Bytes, PinnedBuffer Staging);

/// Copies through pinned buffers before it returns.
void copyNow(Gpu &Owner, StreamHandle *Queue, Direction Way, const Box &Bytes);

} // namespace offloadcc::rt::cuda

#endif
