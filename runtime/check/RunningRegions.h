// The regions that are running now, and what they access. The threads of a LEO
// region's OpenMP team are not marked, so their accesses are logged only while
// a single region is running.
#ifndef OFFLOADCC_RUNTIME_CHECK_RUNNINGREGIONS_H
#define OFFLOADCC_RUNTIME_CHECK_RUNNINGREGIONS_H

#include "check/AccessLog.h"
#include "core/ThreadState.h"
#include "offloadcc/check.h"

namespace offloadcc::rt::check {

inline std::atomic<int> RunningRegionCount = 0, LoggedRegionCount = 0;

/// The dialect of the region that started last, for advice.
inline std::atomic<Dialect> LatestDialect = Dialect::OpenAcc;

/// Registers a launch for as long as it lives.
class RunningRegion {
public:
  /// Sets the tag of \p Kernel. \p Log may be null.
  RunningRegion(Launch &Kernel, std::shared_ptr<AccessLog> Log);
  RunningRegion(const RunningRegion &) = delete;
  ~RunningRegion();

private:
  std::shared_ptr<AccessLog> Log;
};

/// Adds an access to the log of the calling thread's region, if it has one.
void logDeviceAccess(Range Bytes, const offloadcc_access_site &Site);

/// False if the calling thread may be working for a region. Device code can
/// call the host's build of a function.
inline bool isSurelyOnHost() {
  return ThisThread.Device < 0 && RunningRegionCount == 0;
}

} // namespace offloadcc::rt::check

#endif
