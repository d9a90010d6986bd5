#include "core/Pool.h"
#include <gtest/gtest.h>

namespace offloadcc::rt {
namespace {

constexpr std::size_t Mebibyte = 1 << 20;

/// Hands out addresses with nothing behind them.
class CountingDevice : public Device {
public:
  explicit CountingDevice(std::size_t Memory)
      : Info{"test", "", "", "", Memory, false} {}

  const DeviceInfo &info() const override { return Info; }
  Address allocate(std::size_t Size) override {
    if (Held + Size > Info.Memory)
      return 0;
    Held += Size;
    Next += 2 * Size;
    return Next - Size;
  }
  void release(Range Block) override { Held -= Block.size(); }

  bool ownsForeignAddress(Address) override { return false; }
  std::unique_ptr<Image> load(const offloadcc_module &) override { return {}; }
  Address kernelWithoutImage(offloadcc_kernel) override { return 0; }
  LaunchShape chooseShape(Address, const offloadcc_launch &) override {
    return {};
  }
  Stream &directStream() override { std::abort(); }
  std::unique_ptr<Stream> createStream() override { return {}; }

  std::size_t Held = 0;

private:
  DeviceInfo Info;
  Address Next = 0;
};

struct ManualEvent : Event {
  bool isDone() override { return IsDone; }
  void wait() override { IsDone = true; }

  bool IsDone = false;
};

TEST(Pool, ReusesABlockOfSimilarSize) {
  CountingDevice Owner(1024 * Mebibyte);
  Pool Memory(Owner);
  Range First = Memory.allocate(1000000).Block;
  Memory.release(First);
  EXPECT_EQ(Memory.allocate(1000100).Block, First);
  EXPECT_TRUE(Memory.owns(First.Begin + 5));
  EXPECT_FALSE(Memory.owns(First.Begin - 1));
}

TEST(Pool, IdleMemoryStaysWithinItsBound) {
  CountingDevice Owner(1 << 30);
  Pool Memory(Owner);
  std::size_t Largest = 0;
  for (std::size_t Size = 1000; Size < 200 * Mebibyte; Size += Size / 5) {
    Range Block = Memory.allocate(Size).Block;
    Largest = Block.size();
    Memory.release(Block);
    ASSERT_LE(Owner.Held, std::max(Pool::MinIdleLimit, Largest));
  }
  EXPECT_EQ(Memory.bytesIdle(), Largest);
  Memory.trim();
  EXPECT_EQ(Owner.Held, 0U);
}

TEST(Pool, GivesMemoryBackBeforeFailing) {
  CountingDevice Owner(100 * Mebibyte);
  Pool Memory(Owner);
  Memory.release(Memory.allocate(20 * Mebibyte).Block);
  Memory.release(Memory.allocate(30 * Mebibyte).Block,
                 {std::make_shared<ManualEvent>()});
  EXPECT_EQ(Memory.allocate(100 * Mebibyte).Block.size(), 100 * Mebibyte);
  EXPECT_TRUE(Memory.allocate(1).Block.empty());
}

TEST(Pool, KeepsABlockUntilItsLastUse) {
  CountingDevice Owner(1024 * Mebibyte);
  Pool Memory(Owner);
  auto LastUse = std::make_shared<ManualEvent>();
  Range First = Memory.allocate(4096).Block;
  Memory.release(First, {LastUse});
  EXPECT_NE(Memory.allocate(4096).Block, First);
  LastUse->IsDone = true;
  EXPECT_EQ(Memory.allocate(4096).Block, First);
}

TEST(Pool, WaitsForQueuesRatherThanGrowing) {
  CountingDevice Owner(std::size_t{1} << 40);
  Pool Memory(Owner);
  for (int I = 0; I < 100; ++I)
    Memory.release(Memory.allocate(128 * Mebibyte).Block,
                   {std::make_shared<ManualEvent>()});
  EXPECT_LE(Owner.Held, 3 * 128 * Mebibyte);
}

} // namespace
} // namespace offloadcc::rt
