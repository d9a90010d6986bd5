#include "core/QueuedWrites.h"

namespace offloadcc::rt {
namespace {

class QueuedWrites {
public:
  static QueuedWrites &shared() {
    static auto &All = *new QueuedWrites;
    return All;
  }

  void add(const Queue &On, Range Host) {
    Write New{Host, {{&On, On.Work.record()}}};
    std::scoped_lock Guard(Lock);
    for (auto Old = firstPast(Host.Begin);
         Old != ByEnd.end() && Old->second.Host.overlaps(Host);
         Old = ByEnd.erase(Old)) {
      if (Old->second.isDone())
        continue;
      New.Host = New.Host.joinedWith(Old->second.Host);
      New.Ends.merge(Old->second.Ends);
    }
    Address End = New.Host.End;
    ByEnd.emplace(End, std::move(New));
    if (ByEnd.size() < SweepAt)
      return;
    std::erase_if(ByEnd, [](const auto &Each) { return Each.second.isDone(); });
    SweepAt = std::max(MinSweepAt, 2 * ByEnd.size());
  }

  bool overlaps(Range Host) {
    std::scoped_lock Guard(Lock);
    for (auto Each = firstPast(Host.Begin);
         Each != ByEnd.end() && Each->second.Host.overlaps(Host);
         Each = ByEnd.erase(Each))
      if (!Each->second.isDone())
        return true;
    return false;
  }

private:
  static constexpr std::size_t MinSweepAt = 64;

  struct Write {
    Range Host;
    /// The latest write of each queue.
    std::map<const Queue *, std::shared_ptr<Event>> Ends;

    bool isDone() const {
      return std::ranges::all_of(
          Ends, [](const auto &Each) { return Each.second->isDone(); });
    }
  };

  std::map<Address, Write>::iterator firstPast(Address At) {
    return ByEnd.upper_bound(At);
  }

  std::mutex Lock;
  /// The ranges do not overlap.
  std::map<Address, Write> ByEnd;
  std::size_t SweepAt = MinSweepAt;
};

} // namespace

void noteQueuedWrite(const Queue &On, Range Host) {
  if (On.IsAsync && !Host.empty())
    QueuedWrites::shared().add(On, Host);
}

bool hasQueuedWrite(Range Host) {
  return QueuedWrites::shared().overlaps(Host);
}

} // namespace offloadcc::rt
