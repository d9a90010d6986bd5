#include "core/Pool.h"
#include "core/Process.h"
#include <bit>

namespace offloadcc::rt {

/// Eight sizes to each doubling, so that similar requests share blocks.
static std::size_t sizeClass(std::size_t Size) {
  return alignUp(Size,
                 std::max(std::bit_floor(Size) / 8, Device::BlockAlignment));
}

Pool::~Pool() {
  for (auto [Begin, Size] : Held)
    Owner.release(Range::of(Begin, Size));
}

Pool::Allocation Pool::allocate(std::size_t Size) {
  if (Size > Owner.info().Memory)
    return {};
  Size = std::max<std::size_t>(Size, 1);
  std::size_t Rounded = sizeClass(Size);

  std::scoped_lock Guard(Lock);
  collectFinished();
  Allocation Result{takeIdle(Rounded)};
  // A host that runs ahead of its queues must not hold a block for each step.
  while (Result.Block.empty() &&
         BusyBytes > std::max(MinIdleLimit, 2 * PeakBytes)) {
    awaitOldestBusy();
    Result.Block = takeIdle(Rounded);
  }
  if (Result.Block.empty())
    Result = takeNew(Rounded);
  if (Result.Block.empty()) {
    while (!Busy.empty())
      awaitOldestBusy();
    Result.Block = takeIdle(Rounded);
  }
  if (Result.Block.empty()) {
    evictDownTo(0);
    Result = takeNew(alignUp(Size, Device::BlockAlignment));
  }
  UsedBytes += Result.Block.size();
  PeakBytes = std::max(PeakBytes, UsedBytes);
  return Result;
}

void Pool::release(Range Block, Events LastUses) {
  // A function that returns frees its LEO locals, outside any directive.
  if (isBrokenByFork())
    return;
  RuntimeScope MayLock;
  std::scoped_lock Guard(Lock);
  assert(Held.contains(Block.Begin) && Block.size() <= UsedBytes);
  UsedBytes -= Block.size();
  if (LastUses.empty())
    return makeIdle(Block);
  BusyBytes += Block.size();
  Busy.push_back({Block, std::move(LastUses)});
}

void Pool::trim() {
  std::scoped_lock Guard(Lock);
  while (!Busy.empty())
    awaitOldestBusy();
  evictDownTo(0);
  PeakBytes = UsedBytes;
}

bool Pool::owns(Address At) {
  std::scoped_lock Guard(Lock);
  auto After = Held.upper_bound(At);
  if (After == Held.begin())
    return false;
  auto [Begin, Size] = *std::prev(After);
  return At < Begin + Size;
}

std::size_t Pool::bytesInUse() {
  std::scoped_lock Guard(Lock);
  return UsedBytes;
}

std::size_t Pool::bytesIdle() {
  std::scoped_lock Guard(Lock);
  return IdleBytes;
}

Range Pool::takeIdle(std::size_t Size) {
  auto Class = Idle.find(Size);
  if (Class == Idle.end() || Class->second.empty())
    return {};
  Address Begin = Class->second.back().Begin;
  Class->second.pop_back();
  IdleBytes -= Size;
  return Range::of(Begin, Size);
}

Pool::Allocation Pool::takeNew(std::size_t Size) {
  Address Begin = Owner.allocate(Size);
  if (!Begin)
    return {};
  Held.emplace(Begin, Size);
  return {Range::of(Begin, Size), Size >= Owner.info().ZeroedBlockSize};
}

void Pool::makeIdle(Range Block) {
  Idle[Block.size()].push_back({Block.Begin, ++Clock});
  IdleBytes += Block.size();
  evictDownTo(
      std::min(std::max(MinIdleLimit, PeakBytes), Owner.info().Memory / 4));
}

void Pool::awaitOldestBusy() {
  BusyBlock Oldest = std::move(Busy.front());
  Busy.pop_front();
  for (const auto &Use : Oldest.LastUses)
    Use->wait();
  BusyBytes -= Oldest.Block.size();
  makeIdle(Oldest.Block);
}

void Pool::collectFinished() {
  while (!Busy.empty() && std::ranges::all_of(Busy.front().LastUses,
                                              std::mem_fn(&Event::isDone)))
    awaitOldestBusy();
}

void Pool::evictDownTo(std::size_t Bytes) {
  while (IdleBytes > Bytes) {
    std::erase_if(Idle, [](const auto &Class) { return Class.second.empty(); });
    auto &[Size, Blocks] = *std::ranges::min_element(
        Idle, {}, [](const auto &Class) { return Class.second.front().Since; });
    Address Begin = Blocks.front().Begin;
    Blocks.pop_front();
    IdleBytes -= Size;
    Held.erase(Begin);
    Owner.release(Range::of(Begin, Size));
  }
}

} // namespace offloadcc::rt
