#include "core/HostWrites.h"
#include <algorithm>
#include <list>
#include <mutex>

namespace offloadcc::rt {
namespace {

/// Of every stream of every device.
struct PendingWrites {
  std::mutex Lock;
  std::list<Range> Targets;
};

PendingWrites &pendingWrites() {
  static auto &Writes = *new PendingWrites;
  return Writes;
}

bool awaitsWrite(Range Source) {
  std::scoped_lock Guard(pendingWrites().Lock);
  return std::ranges::any_of(pendingWrites().Targets, [&](Range Target) {
    return Target.overlaps(Source);
  });
}

} // namespace

Range targetOf(const Box &Download) {
  return Range::of(Download.To, (Download.Slices - 1) * Download.ToSlicePitch +
                                    (Download.Rows - 1) * Download.ToRowPitch +
                                    Download.Width);
}

std::function<void()> trackHostWrite(Range Target, std::function<void()> Task) {
  PendingWrites &Writes = pendingWrites();
  std::scoped_lock Guard(Writes.Lock);
  return [&Writes, Task = std::move(Task),
          Place = Writes.Targets.insert(Writes.Targets.end(), Target)] {
    Task();
    std::scoped_lock Guard(Writes.Lock);
    Writes.Targets.erase(Place);
  };
}

bool uploadAtOnce(Stream &Work, Direction Way, const Box &Bytes) {
  constexpr std::size_t MaxSize = 64 << 10;
  if (Way != Direction::ToDevice || Bytes.bytes() != Bytes.Width ||
      Bytes.Width > MaxSize || awaitsWrite(Range::of(Bytes.From, Bytes.Width)))
    return false;
  Work.write(Bytes.To,
             {static_cast<std::byte *>(pointerTo(Bytes.From)), Bytes.Width});
  return true;
}

} // namespace offloadcc::rt
