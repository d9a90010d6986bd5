#include "core/MappingTable.h"
#include "core/Error.h"
#include <cstdlib>
#include <sys/mman.h>
#include <utility>

namespace offloadcc::rt {

/// In small pages, most lookups in a large table would miss the TLB.
template <typename T> static T *allocateArray(std::size_t Count) {
  std::size_t Size = Count * sizeof(T);
  std::size_t Alignment = Size < HugePageSize / 2 ? 64 : HugePageSize;
  Size = alignUp(Size, Alignment);
  void *Block = std::aligned_alloc(Alignment, Size);
  if (!Block)
    fatal("out of host memory for the table of mappings");
  if (Alignment == HugePageSize)
    madvise(Block, Size, MADV_HUGEPAGE);
  return static_cast<T *>(Block);
}

void MappingTable::resetHints(std::size_t Sets) {
  std::free(Hints.data());
  Hints = {allocateArray<HintSet>(Sets), Sets};
  std::ranges::uninitialized_value_construct(Hints);
  HintShift = 64 - std::countr_zero(Sets);
}

MappingTable::MappingTable()
    : Ranges(std::construct_at(allocateArray<Range>(1))) {
  resetHints(64);
}

MappingTable::~MappingTable() {
  std::free(Ranges);
  std::free(Hints.data());
  for (std::uint32_t Index = 1; Index <= SlotCount; ++Index)
    std::destroy_at(&slot(Index));
  for (Mapping *Slab : Slabs)
    std::free(Slab);
}

std::uint32_t MappingTable::takeSlot() {
  if (!Vacant.empty()) {
    std::uint32_t Index = Vacant.back();
    Vacant.pop_back();
    return Index;
  }
  if (std::has_single_bit(++SlotCount)) {
    Slabs[std::bit_width(SlotCount) - 1] = allocateArray<Mapping>(SlotCount);
    auto *Larger = allocateArray<Range>(2 * std::size_t{SlotCount});
    std::uninitialized_copy_n(Ranges, SlotCount, Larger);
    std::free(std::exchange(Ranges, Larger));
  }
  std::construct_at(&slot(SlotCount));
  return SlotCount;
}

Mapping &MappingTable::add(Mapping New) {
  assert(!New.Host.empty() && !overlapping(New.Host));
  std::uint32_t Index = takeSlot();
  Mapping &Added = slot(Index) = std::move(New);
  Ranges[Index] = Added.Host;
  HighestEnd = std::max(HighestEnd, Added.Host.End);
  Added.Serial = ++NextSerial;
  ByBegin.emplace(Added.Host.Begin, Index);
  if (Added.Origin && !Added.Host.contains(Added.Origin))
    ByOrigin.emplace(std::pair(Added.Origin, Added.Serial), &Added);

  constexpr std::size_t MaxPerSet = 4;
  if (ByBegin.size() > MaxPerSet * Hints.size()) {
    resetHints(2 * Hints.size());
    for (auto [Begin, Each] : ByBegin)
      remember(Begin, Each);
  } else {
    remember(Added.Host.Begin, Index);
  }
  return Added;
}

void MappingTable::remove(Mapping &Old) {
  assert(holding(Old.Host.Begin) == &Old);
  Vacant.push_back(ByBegin.extract(Old.Host.Begin).mapped());
  Ranges[Vacant.back()] = {};
  ByOrigin.erase({Old.Origin, Old.Serial});
  HighestEnd = ByBegin.empty() ? 0 : Ranges[ByBegin.rbegin()->second].End;
  Old = {};
}

void MappingTable::remember(Address At, std::uint32_t Index) {
  std::uint64_t Hash = hashOf(At);
  auto &Ways = hintsFor(Hash).Ways;
  auto *Dropped =
      std::ranges::find(Ways.begin(), Ways.end() - 1, tagOf(Hash), &Hint::Tag);
  std::move_backward(Ways.begin(), Dropped, Dropped + 1);
  Ways.front() = {tagOf(Hash), Index};
}

std::uint32_t MappingTable::search(Address At) {
  if (!mayHold(At))
    return 0;
  auto After = ByBegin.upper_bound(At);
  if (After == ByBegin.begin())
    return 0;
  std::uint32_t Before = std::prev(After)->second;
  if (!Ranges[Before].contains(At))
    return 0;
  remember(At, Before);
  return Before;
}

Mapping *MappingTable::startingIn(Range Bytes) {
  auto Next = ByBegin.lower_bound(Bytes.Begin);
  return Next != ByBegin.end() && Next->first < Bytes.End ? &slot(Next->second)
                                                          : nullptr;
}

std::vector<Mapping *> MappingTable::allOverlapping(Range Bytes) {
  std::vector<Mapping *> Found;
  Mapping *First = overlapping(Bytes);
  if (!First)
    return Found;
  for (auto Each = ByBegin.find(First->Host.Begin);
       Each != ByBegin.end() && Each->first < Bytes.End; ++Each)
    Found.push_back(&slot(Each->second));
  return Found;
}

Mapping *MappingTable::reachedThrough(Address Pointer) {
  Mapping *Holder = holding(Pointer);
  auto After = ByOrigin.upper_bound({Pointer, UINT64_MAX});
  if (After == ByOrigin.begin() || std::prev(After)->first.first != Pointer)
    return Holder;
  Mapping *Latest = std::prev(After)->second;
  return Holder && Holder->Origin == Pointer && Holder->Serial > Latest->Serial
             ? Holder
             : Latest;
}

std::string noteOrigin(const Mapping &Existing) {
  return note(Existing.Site, fmt::format("'{}' was mapped here, at {}",
                                         Existing.Name, Existing.Host));
}

} // namespace offloadcc::rt
