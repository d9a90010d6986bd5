#include "check/RunningRegions.h"
#include "check/Shadow.h"
#include <vector>

namespace offloadcc::rt::check {
namespace {

/// The log of the one region that is running, or null.
std::atomic<AccessLog *> OnlyLog = nullptr;

void updateRunning(AccessLog *Log, int Change) {
  static std::mutex Lock;
  static auto &Logs = *new std::vector<AccessLog *>;
  std::scoped_lock Guard(Lock);
  if (Change > 0)
    Logs.push_back(Log);
  else
    Logs.erase(std::ranges::find(Logs, Log));
  OnlyLog = Logs.size() == 1 ? Logs.front() : nullptr;
  RunningRegionCount += Change;
  if (Log)
    LoggedRegionCount += Change;
}

} // namespace

RunningRegion::RunningRegion(Launch &Kernel, std::shared_ptr<AccessLog> TheLog)
    : Log(std::move(TheLog)) {
  Kernel.Tag = Log.get();
  LatestDialect = Kernel.Source;
  updateRunning(Log.get(), 1);
}

RunningRegion::~RunningRegion() { updateRunning(Log.get(), -1); }

void logDeviceAccess(Range Bytes, const offloadcc_access_site &Site) {
  void *Tag = ThisThread.Kernel ? ThisThread.Kernel->Request->Tag : nullptr;
  AccessLog *Log = Tag ? static_cast<AccessLog *>(Tag) : OnlyLog.load();
  bool Writes = Site.flags & OFFLOADCC_ACCESS_WRITES;
  bool IsAtomic = Site.flags & OFFLOADCC_ACCESS_ATOMIC;
  if (!Log || Site.flags & OFFLOADCC_ACCESS_POLLS || (IsAtomic && !Writes))
    return;
  forEachPage(Bytes, [&](Range Part) {
    if (!(shadow::get(Part.Begin) & DeviceBit))
      return;
    if (Writes)
      Log->store(Part, Site.name, IsAtomic);
    else
      Log->read(Part, Site.name);
  });
}

} // namespace offloadcc::rt::check
