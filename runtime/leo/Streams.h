// The streams that _Offload_stream_create makes. All of this is thread-safe.
#ifndef OFFLOADCC_RUNTIME_LEO_STREAMS_H
#define OFFLOADCC_RUNTIME_LEO_STREAMS_H

#include "leo/LeoDevice.h"

namespace offloadcc::rt {

struct LeoStream {
  LeoDevice *Target;
  const Queue *On;
};

/// An unknown handle is an error, as is a \p Device other than the stream's
/// or -1.
LeoStream findStream(offloadcc_index Handle, int Device);

/// The ends of a stream's work. Handle 0 stands for all streams of \p Device,
/// or of every device if that is -1.
Events pendingStreamWork(offloadcc_index Handle, int Device);

} // namespace offloadcc::rt

#endif
