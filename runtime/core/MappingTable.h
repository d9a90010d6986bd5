// Finds the mapping of a host address.
#ifndef OFFLOADCC_RUNTIME_CORE_MAPPINGTABLE_H
#define OFFLOADCC_RUNTIME_CORE_MAPPINGTABLE_H

#include "core/Mapping.h"
#include <array>
#include <bit>
#include <span>
#include <string>
#include <vector>

namespace offloadcc::rt {

/// Mapped ranges are never empty and never overlap. The caller locks.
class MappingTable {
public:
  MappingTable();
  MappingTable(const MappingTable &) = delete;
  ~MappingTable();

  Mapping &add(Mapping New);
  void remove(Mapping &Old);

  /// False for most pointers on the stack, which lies above everything mapped.
  bool mayHold(Address At) const { return At < HighestEnd; }

  Mapping *holding(Address At) {
    std::uint32_t Index = indexOf(At);
    return Index ? &slot(Index) : nullptr;
  }
  /// The range of that mapping, or an empty one. Quicker in a large table.
  Range rangeHolding(Address At) { return Ranges[indexOf(At)]; }

  /// The lowest mapping that holds any of \p Bytes.
  Mapping *overlapping(Range Bytes) {
    Mapping *First = holding(Bytes.Begin);
    return First ? First : startingIn(Bytes);
  }
  std::vector<Mapping *> allOverlapping(Range Bytes);

  /// The mapping that a pointer with this value stands for: the latest made
  /// through it, else the one that holds it.
  Mapping *reachedThrough(Address Pointer);

  /// Visits each mapping that a section of a pointer with this value made.
  template <typename Visitor>
  void forEachMadeThrough(Address Pointer, Visitor &&Visit) {
    if (Mapping *Holder = holding(Pointer); Holder && Holder->Origin == Pointer)
      Visit(*Holder);
    for (auto Each = ByOrigin.lower_bound({Pointer, 0});
         Each != ByOrigin.end() && Each->first.first == Pointer; ++Each)
      Visit(*Each->second);
  }
  int countMadeThrough(Address Pointer) {
    int Count = 0;
    forEachMadeThrough(Pointer, [&](const Mapping &) { ++Count; });
    return Count;
  }
  /// False if each mapping holds the pointer that it was made through.
  bool hasOffsetSections() const { return !ByOrigin.empty(); }
  /// The serial number of the mapping that was added last.
  std::uint64_t lastSerial() const { return NextSerial; }

  std::vector<Mapping *> all() { return allOverlapping({0, UINTPTR_MAX}); }

private:
  /// Small, so that a large table's hints stay in the processor's cache.
  struct Hint {
    std::uint32_t Tag = 0, Index = 0;
  };
  struct alignas(64) HintSet {
    std::array<Hint, 8> Ways;
  };

  static std::uint64_t hashOf(Address At) { return At * 0x9e3779b97f4a7c15; }
  static std::uint32_t tagOf(std::uint64_t Hash) { return Hash >> 16; }
  HintSet &hintsFor(std::uint64_t Hash) { return Hints[Hash >> HintShift]; }
  /// Indices start at 1, and slab k holds those from 2^k on.
  Mapping &slot(std::uint32_t Index) {
    return Slabs[std::bit_width(Index) - 1][Index - std::bit_floor(Index)];
  }
  /// 0 if no mapping holds \p At.
  std::uint32_t indexOf(Address At) {
    std::uint64_t Hash = hashOf(At);
    for (Hint Each : hintsFor(Hash).Ways)
      if (Each.Tag == tagOf(Hash) && Ranges[Each.Index].contains(At))
        return Each.Index;
    return search(At);
  }
  std::uint32_t takeSlot();
  void resetHints(std::size_t Sets);
  void remember(Address At, std::uint32_t Index);
  std::uint32_t search(Address At);
  Mapping *startingIn(Range Bytes);

  std::map<Address, std::uint32_t> ByBegin;
  /// The mappings that do not hold their origin, as for `p[5:10]`, by origin
  /// and serial number.
  std::map<std::pair<Address, std::uint64_t>, Mapping *> ByOrigin;
  /// The slabs never shrink, so a stale hint leads to an empty or reused
  /// mapping.
  std::array<Mapping *, 32> Slabs{};
  /// Each slot's Host again, packed so that far more of them stay in the cache.
  Range *Ranges;
  std::uint32_t SlotCount = 0;
  std::vector<std::uint32_t> Vacant;
  /// A cache that grows with the table, so that a lookup seldom walks the tree.
  std::span<HintSet> Hints;
  int HintShift = 0;
  Address HighestEnd = 0;
  std::uint64_t NextSerial = 0;
};

/// Whether \p Parts, in order, cover \p Bytes with no gap.
inline bool coversWithoutGaps(std::span<Mapping *const> Parts, Range Bytes) {
  for (const Mapping *Each : Parts)
    if (Each->Host.contains(Bytes.Begin))
      Bytes.Begin = Each->Host.End;
  return Bytes.empty();
}

/// Whether \p Parts keep their distances on the device.
inline bool areAdjacentOnDevice(std::span<Mapping *const> Parts) {
  return std::ranges::all_of(Parts, [&](const Mapping *Each) {
    return Each->Offset == Parts.front()->Offset;
  });
}

/// \p Slot is the address of a member `s[0].p`, where `s` is at \p Array and
/// has elements of \p Size bytes. Visits the address of each `s[i].p` in \p
/// Holder. Visits only \p Slot if \p Holder is not known to be such an array.
template <typename Visitor>
void forEachElementSlot(const Mapping &Holder, Address Array, std::size_t Size,
                        Address Slot, Visitor &&Visit) {
  if (Holder.ElementSize != Size &&
      (Holder.ElementSize != 1 || Holder.Origin != Array))
    return Visit(Slot);
  auto Step = static_cast<std::ptrdiff_t>(Size);
  auto Phase = static_cast<std::ptrdiff_t>(Slot - Holder.Host.Begin) % Step;
  for (Address Each = Holder.Host.Begin + (Phase + Step) % Step;
       Each + sizeof(void *) <= Holder.Host.End; Each += Size)
    Visit(Each);
}

/// A note that says where \p Existing was made and what it covers.
std::string noteOrigin(const Mapping &Existing);

} // namespace offloadcc::rt

#endif
