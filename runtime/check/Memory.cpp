// Guard zones around device blocks, and the lifetimes of the host's objects.
#include "check/Hooks.h"
#include "check/Lifetimes.h"
#include "check/MissingWaits.h"
#include "check/Mpi.h"
#include "check/Races.h"
#include "check/RunningRegions.h"
#include "check/Tracker.h"
#include "check/Waste.h"
#include <optional>
#include <unordered_map>

namespace offloadcc::rt::check {
namespace {

constexpr std::size_t MinGuard = 1 << 10, MaxGuard = 1 << 20;
constexpr std::size_t QuarantineLimit = std::size_t{64} << 20;
/// How much of a host block is marked: programs reserve more than they touch.
constexpr std::size_t MaxMarked = std::size_t{16} << 20;

struct Guarded {
  Pool *Owner;
  Range Whole;
};

struct Blocks {
  std::mutex Lock; // Guards what follows. Taken before the tracker's.
  std::unordered_map<Address, Guarded> OnDevice;
  std::deque<Guarded> Quarantine;
  std::size_t QuarantinedBytes = 0;
  std::unordered_map<Address, std::size_t> OnHost;
};

Blocks &blocks() {
  static Blocks &All = *new Blocks;
  return All;
}

void shrinkQuarantine(Blocks &All, std::size_t Limit, std::size_t Spared) {
  while (All.QuarantinedBytes > Limit && All.Quarantine.size() > Spared) {
    Guarded Oldest = All.Quarantine.front();
    All.Quarantine.pop_front();
    All.QuarantinedBytes -= Oldest.Whole.size();
    std::scoped_lock Guard(tracker().Lock);
    for (const auto &Old : tracker().EndedOnDevice.overlapping(Oldest.Whole))
      tracker().EndedOnDevice.remove(*Old);
    shadow::clear(Oldest.Whole);
    Oldest.Owner->release(Oldest.Whole);
  }
}

/// \p How is empty if the bytes are given to a new object.
void forget(Range Bytes, std::optional<Ending> How = std::nullopt,
            const offloadcc_access_site *Site = nullptr) {
  if (IsCountingWaste)
    countAccess(Bytes, /*Writes=*/true);
  std::uint8_t Bits = shadow::unionOf(Bytes);
  if (Bits & (HostBit | DownloadingBit) && hasUnfinishedOperations())
    endUses(Bytes);
  if (!(Bits & HostBit))
    return shadow::clear(Bytes);
  std::scoped_lock Guard(tracker().Lock);
  tracker().LiveOnHost.forEach(Bytes, [&](const auto &One) {
    // LEO's copy of a local lasts as long as the function, whatever its scope.
    if (!How || (One->IsPermanent && One->Made.Source == Dialect::Leo))
      return;
    // A section that overruns its array may cover a neighbour on the stack.
    if (How == Ending::Freed ? Bytes.contains(One->Host.Begin)
                             : Bytes.contains(One->Host))
      abandon(*One, *How, Site);
  });
  tracker().forget(Bytes);
}

class GuardedAllocator : public BlockAllocator {
  Pool::Allocation allocate(Pool &Memory, std::size_t Size) override;
  void release(Range Block) override;
  std::size_t bytesHeldBack(const Pool &Memory) override;
};

} // namespace

BlockAllocator &guardedAllocator() {
  static auto &Allocator = *new GuardedAllocator;
  return Allocator;
}

Pool::Allocation GuardedAllocator::allocate(Pool &Memory, std::size_t Size) {
  // Whole pages, where the block may have been aligned to them.
  std::size_t Guard = std::clamp(Size, MinGuard, MaxGuard);
  Guard = alignUp(Guard, Guard < 4096 ? Device::BlockAlignment : 4096);
  if (Size > SIZE_MAX / 2)
    return {};
  Blocks &All = blocks();
  std::scoped_lock Locked(All.Lock);
  Range Whole = Memory.allocate(Size + 2 * Guard).Block;
  if (Whole.empty()) {
    shrinkQuarantine(All, 0, 0);
    Whole = Memory.allocate(Size + 2 * Guard).Block;
  }
  if (Whole.empty())
    return {};
  Range Block = Range::of(Whole.Begin + Guard, Size);
  std::memset(pointerTo(Whole.Begin), 0, Whole.size());
  shadow::update(Whole, [](std::uint8_t) { return DeviceOutside; });
  shadow::set(Block, DeviceOwn);
  All.OnDevice[Block.Begin] = {&Memory, Whole};
  return {Block};
}

void GuardedAllocator::release(Range Block) {
  endUses(Block);
  if (IsCountingWaste)
    countUnmapped({}, Block);
  Blocks &All = blocks();
  std::scoped_lock Locked(All.Lock);
  auto Found = All.OnDevice.extract(Block.Begin);
  assert(Found && "a block is released once");
  shadow::set(Block, DeviceFreed);
  All.Quarantine.push_back(Found.mapped());
  All.QuarantinedBytes += Found.mapped().Whole.size();
  // The latest few stay whatever their size.
  shrinkQuarantine(All, QuarantineLimit, 2);
}

std::size_t GuardedAllocator::bytesHeldBack(const Pool &Memory) {
  std::scoped_lock Locked(blocks().Lock);
  std::size_t Bytes = 0;
  for (const Guarded &Each : blocks().Quarantine)
    if (Each.Owner == &Memory)
      Bytes += Each.Whole.size();
  return Bytes;
}

extern "C" void offloadcc_check_host_allocated(const void *Block, size_t Size) {
  if (!Block)
    return;
  forget(Range::of(Block, Size));
  noteHeapBlock(Range::of(Block, Size));
  shadow::update(Range::of(Block, std::min(Size, MaxMarked)),
                 [](std::uint8_t) { return HeapBit; });
  std::scoped_lock Locked(blocks().Lock);
  blocks().OnHost[addressOf(Block)] = Size;
}

extern "C" void offloadcc_check_device_allocated(const void *Block,
                                                 size_t Size) {
  if (!Block)
    return;
  races::recordAllocated(Range::of(Block, Size));
  forget(Range::of(Block, Size));
}

extern "C" void offloadcc_check_freed(const void *Block) {
  offloadcc_check_freed_at(Block, nullptr);
}

extern "C" void offloadcc_check_freed_at(const void *Block,
                                         const offloadcc_access_site *Site) {
  races::recordFreed(addressOf(Block));
  forgetHeapBlock(addressOf(Block));
  std::unique_lock Locked(blocks().Lock);
  auto Found = blocks().OnHost.extract(addressOf(Block));
  Locked.unlock();
  if (Found)
    return forget(Range::of(Block, Found.mapped()), Ending::Freed, Site);
  // Someone else allocated it, so only its mappings tell how long it is.
  if (!(shadow::get(addressOf(Block)) & HostBit))
    return;
  Tracker &Tracked = tracker();
  std::scoped_lock Guard(Tracked.Lock);
  Tracked.LiveOnHost.forEach(Range::of(Block, 1), [&](const auto &One) {
    abandon(*One, Ending::Freed, Site);
  });
  for (const MappingIndex *Index : {&Tracked.LiveOnHost, &Tracked.EndedOnHost})
    for (const auto &One : Index->overlapping(Range::of(Block, 1)))
      Tracked.forget(One->Host);
}

extern "C" void offloadcc_check_forget(const void *At, size_t Size) {
  forget(Range::of(At, Size), Ending::OutOfScope);
}

extern "C" void offloadcc_check_lend(const void *At, const void *IsChecked) {
  offloadcc_check_lend_at(At, IsChecked, nullptr);
}

extern "C" void offloadcc_check_lend_at(const void *At, const void *IsChecked,
                                        const offloadcc_access_site *Site) {
  if (IsChecked)
    return;
  races::recordPassedToLibrary(addressOf(At));
  if (IsCountingWaste)
    countLibraryUse(addressOf(At));
  if (OpenRequestCount)
    forgetRequestsAt(addressOf(At));
  std::uint8_t Bits = shadow::get(addressOf(At));
  if (!(Bits & (SuspectBit | SharedBit | DeviceBit)))
    return;
  if (Bits & DeviceBit && HasUnawaitedWork && !HasStopped && isSurelyOnHost())
    checkHandOver(addressOf(At), Site);
  std::shared_lock Guard(tracker().Lock);
  tracker().passedToLibrary(addressOf(At));
}

} // namespace offloadcc::rt::check
