#include "check/Lifetimes.h"
#include "check/Finding.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include <mutex>

namespace offloadcc::rt::check {
namespace {

struct AbandonedMapping {
  MappingOrigin Made;
  Ending How;
  /// Empty if it is not known, or is in the C++ library.
  std::string FreedAt;
};

struct Abandoned {
  /// By the device address of the mapping.
  using Table = std::map<Address, AbandonedMapping>;

  std::mutex Lock;
  Table Mappings;
  /// How many of those are OpenACC's, of the heap.
  std::size_t FreedCount = 0;
  /// The blocks that were allocated while there was one.
  std::map<Address, Range> NewerBlocks;

  static bool mayBeFoundAgain(const AbandonedMapping &Old) {
    // LEO programs keep a freed address as the handle of a buffer.
    return Old.How == Ending::Freed && Old.Made.Source == Dialect::OpenAcc;
  }
  void erase(Table::iterator Old);
  /// \p Consequence is what the current directive does.
  void reportAndErase(Table::iterator Old, std::string_view Consequence);
};

std::atomic<bool> HasAbandoned = false;

Abandoned &abandoned() {
  static auto &All = *new Abandoned;
  return All;
}

void Abandoned::erase(Table::iterator Old) {
  if (mayBeFoundAgain(Old->second) && --FreedCount == 0)
    NewerBlocks.clear();
  Mappings.erase(Old);
  HasAbandoned = !Mappings.empty();
}

void Abandoned::reportAndErase(Table::iterator Old,
                               std::string_view Consequence) {
  const auto &[Made, How, FreedAt] = Old->second;
  std::string Place = FreedAt.empty() ? Made.Place : FreedAt;
  std::string Name = Made.name();
  report(
      Finding(
          Place,
          fmt::format("{} {} while it is still mapped",
                      Name == "this" ? "an object" : "'" + Name + "'",
                      How == Ending::Freed ? "is freed" : "goes out of scope"))
          .note(Made.Place, Made.mappedHere())
          .note(describe(ThisThread.Site), Consequence)
          .note(Place, Made.Source == Dialect::Leo
                           ? "free the device's buffer first, with 'free_if(1)'"
                           : "end the mapping first, with 'exit data delete' "
                             "or 'acc_delete'"));
  erase(Old);
}

} // namespace

void abandon(const TrackedMapping &Old, Ending How,
             const offloadcc_access_site *Site) {
  Abandoned &All = abandoned();
  std::scoped_lock Guard(All.Lock);
  std::string Place = placeOf(Site);
  if (Place.find("/include/c++/") != std::string::npos)
    Place.clear();
  auto [Added, IsNew] =
      All.Mappings.try_emplace(Old.device().Begin, Old.Made, How, Place);
  All.FreedCount += IsNew && Abandoned::mayBeFoundAgain(Added->second);
  HasAbandoned = true;
}

void forgetAbandoned(const Mapping &Old) {
  if (!HasAbandoned)
    return;
  Abandoned &All = abandoned();
  std::scoped_lock Guard(All.Lock);
  if (auto Found = All.Mappings.find(Old.translate(Old.Host.Begin));
      Found != All.Mappings.end())
    All.erase(Found);
}

void noteHeapBlock(Range Block) {
  if (!HasAbandoned)
    return;
  std::scoped_lock Guard(abandoned().Lock);
  if (abandoned().FreedCount)
    abandoned().NewerBlocks[Block.Begin] = Block;
}

void forgetHeapBlock(Address Block) {
  if (!HasAbandoned)
    return;
  std::scoped_lock Guard(abandoned().Lock);
  abandoned().NewerBlocks.erase(Block);
}

/// Whether the allocator reuses the address is chance, and the report must not
/// be.
void checkNewMapping(const TrackedMapping &New) {
  if (!HasAbandoned || New.Made.Source != Dialect::OpenAcc)
    return;
  Abandoned &All = abandoned();
  std::scoped_lock Guard(All.Lock);
  auto After = All.NewerBlocks.upper_bound(New.Host.Begin);
  if (After == All.NewerBlocks.begin() ||
      !std::prev(After)->second.contains(New.Host.Begin))
    return;
  for (auto Next = All.Mappings.begin(); Next != All.Mappings.end();)
    if (auto Each = Next++; Abandoned::mayBeFoundAgain(Each->second))
      All.reportAndErase(Each, "this maps newer data, which could have had the "
                               "same address and found the old mapping");
}

void recordReused(const Mapping &Existing, bool IsPresentClause) {
  // A program may free the host's copy, and go on using the device's.
  if (!HasAbandoned ||
      (IsPresentClause && !(shadow::get(Existing.Host.Begin) & HeapBit)))
    return;
  Abandoned &All = abandoned();
  std::scoped_lock Guard(All.Lock);
  if (auto Found = All.Mappings.find(Existing.translate(Existing.Host.Begin));
      Found != All.Mappings.end())
    All.reportAndErase(Found, "this finds the old mapping at that address");
}

void checkHostDataLives(Direction Way, Range To, Range From) {
  if (!HasAbandoned || Way == Direction::OnDevice)
    return;
  auto [Host, Device] =
      Way == Direction::ToHost ? std::pair(To, From) : std::pair(From, To);
  std::shared_lock Reading(tracker().Lock);
  tracker().LiveOnDevice.forEach(Device, [&](const auto &One) {
    Abandoned &All = abandoned();
    std::scoped_lock Guard(All.Lock);
    if (auto Found = All.Mappings.find(One->device().Begin);
        Found != All.Mappings.end() && One->Host.overlaps(Host))
      All.reportAndErase(Found, "this copies the memory afterwards");
  });
}

} // namespace offloadcc::rt::check
