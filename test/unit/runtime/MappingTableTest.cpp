#include "core/MappingTable.h"
#include <gtest/gtest.h>
#include <random>
#include <span>

namespace offloadcc::rt {
namespace {

TEST(MappingTable, AgreesWithAnOwnerForEachByte) {
  constexpr Address Size = 20000;
  std::mt19937 Random(1);
  MappingTable Table;
  std::vector<Mapping *> Owners(Size + 64);
  for (int Step = 0; Step < 100000; ++Step) {
    Range Bytes = Range::of(Random() % Size, 1 + Random() % 40);
    auto Covered = std::span(Owners).subspan(Bytes.Begin, Bytes.size());
    auto Taken = std::ranges::find_if(Covered, std::identity());
    Mapping *First = Taken == Covered.end() ? nullptr : *Taken;
    ASSERT_EQ(Table.holding(Bytes.Begin), Covered.front());
    ASSERT_EQ(Table.overlapping(Bytes), First);
    if (!First) {
      std::ranges::fill(Covered, &Table.add({.Host = Bytes}));
    } else if (Random() % 4 == 0) {
      std::fill_n(&Owners[First->Host.Begin], First->Host.size(), nullptr);
      Table.remove(*First);
    }
  }
}

TEST(MappingTable, APointerReachesTheLatestMappingMadeThroughIt) {
  MappingTable Table;
  Mapping &Neighbour = Table.add({.Host = {90, 110}, .Origin = 90});
  EXPECT_EQ(Table.reachedThrough(100), &Neighbour);
  Mapping &First = Table.add({.Host = {200, 210}, .Origin = 100});
  Mapping &Second = Table.add({.Host = {150, 160}, .Origin = 100});
  EXPECT_EQ(Table.reachedThrough(100), &Second);
  Table.remove(Second);
  EXPECT_EQ(Table.reachedThrough(100), &First);
}

} // namespace
} // namespace offloadcc::rt
