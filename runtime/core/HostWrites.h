// CUDA reads a small upload at the call, and programs that reuse the source at
// once depend on that. It is right unless queued work has yet to write there.
#ifndef OFFLOADCC_RUNTIME_CORE_HOSTWRITES_H
#define OFFLOADCC_RUNTIME_CORE_HOSTWRITES_H

#include "core/Device.h"

namespace offloadcc::rt {

inline constexpr Range AllHostMemory = {0, UINTPTR_MAX};

/// The host memory from the first to the last byte that \p Download writes.
Range targetOf(const Box &Download);

/// Wraps \p Task, which is about to be queued and may write \p Target.
std::function<void()> trackHostWrite(Range Target, std::function<void()> Task);

/// Does the copy with Stream::write if it is such an upload. Returns whether it
/// did.
bool uploadAtOnce(Stream &Work, Direction Way, const Box &Bytes);

} // namespace offloadcc::rt

#endif
