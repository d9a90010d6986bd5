// Reuses device memory, because fresh pages cost more than copying into them.
#ifndef OFFLOADCC_RUNTIME_CORE_POOL_H
#define OFFLOADCC_RUNTIME_CORE_POOL_H

#include "core/Device.h"
#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace offloadcc::rt {

using Events = std::vector<std::shared_ptr<Event>>;

/// Thread-safe. Idle blocks total at most the larger of MinIdleLimit and the
/// most that was in use at once, and at most a quarter of the device's memory.
class Pool {
public:
  static constexpr std::size_t MinIdleLimit = std::size_t{64} << 20;

  struct Allocation {
    /// At least as large as asked; empty when there is no room.
    Range Block;
    bool IsZeroed = false;
  };

  explicit Pool(Device &Owner) : Owner(Owner) {}
  ~Pool();

  /// Gives idle blocks back to the device before it fails.
  Allocation allocate(std::size_t Size);
  /// \p Block is reused once all of \p LastUses are done.
  void release(Range Block, Events LastUses = {});
  /// Gives back every block that is not in use.
  void trim();

  /// Whether \p At is in a block, in use or not.
  bool owns(Address At);
  std::size_t bytesInUse();
  std::size_t bytesIdle();

private:
  struct IdleBlock {
    Address Begin;
    std::uint64_t Since;
  };
  struct BusyBlock {
    Range Block;
    Events LastUses;
  };

  Range takeIdle(std::size_t Size);
  Allocation takeNew(std::size_t Size);
  void makeIdle(Range Block);
  void awaitOldestBusy();
  void collectFinished();
  void evictDownTo(std::size_t Bytes);

  Device &Owner;
  std::mutex Lock;
  /// Every block held from the device, by its start.
  std::map<Address, std::size_t> Held;
  /// By size, oldest first.
  std::map<std::size_t, std::deque<IdleBlock>> Idle;
  /// Released, but queued work may still use them.
  std::deque<BusyBlock> Busy;
  std::size_t UsedBytes = 0, IdleBytes = 0, BusyBytes = 0, PeakBytes = 0;
  std::uint64_t Clock = 0;
};

} // namespace offloadcc::rt

#endif
