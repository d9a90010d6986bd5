// What the constructs in progress hold, in each host thread.
#include "acc/DataEnvironment.h"
#include <ranges>

namespace offloadcc::rt {

void DataEnvironment::addListings(const Pieces &Data) {
  for (const Piece &Each : Data)
    if (Each.Mapped && !Each.IsRow && !Each.has(OFFLOADCC_BARE_POINTER))
      Listings.push_back({&Data, Each.Data, Each.Pointer, Each.Text,
                          Each.Mapped, std::this_thread::get_id(),
                          Table.lastSerial()});
}

void DataEnvironment::removeListings(const Pieces &Data) {
  std::erase_if(Listings,
                [&](const Listing &Each) { return Each.Construct == &Data; });
}

/// A construct may have begun before its thread started a team.
template <typename Predicate>
static const Listing *findInnermost(std::span<const Listing> All,
                                    Predicate Matches) {
  const Listing *Foreign = nullptr;
  bool IsInDoubt = false;
  for (const Listing &Each : std::views::reverse(All)) {
    if (!Matches(Each))
      continue;
    if (Each.Thread == std::this_thread::get_id())
      return &Each;
    Foreign = Foreign ? Foreign : &Each;
    IsInDoubt |=
        Foreign->Thread != Each.Thread && Foreign->Mapped != Each.Mapped;
  }
  return IsInDoubt ? nullptr : Foreign;
}

const Listing *DataEnvironment::findListing(Address Data,
                                            const char *Text) const {
  return findInnermost(Listings, [&](const Listing &Each) {
    return Each.Data == Data && isSameText(Each.Text, Text);
  });
}

const Listing *DataEnvironment::findListing(Address Slot) const {
  const Listing *Found = findInnermost(
      Listings, [&](const Listing &Each) { return Each.Pointer == Slot; });
  bool HasRival =
      Found && std::ranges::any_of(Listings, [&](const Listing &Other) {
        return Other.Pointer == Slot && Other.Thread == Found->Thread &&
               Other.Mapped != Found->Mapped;
      });
  return HasRival ? nullptr : Found;
}

bool DataEnvironment::holdsImplicitCopies() const {
  return std::ranges::any_of(Listings, [](const Listing &Each) {
    return Each.Mapped->IsImplicit && Each.Thread == std::this_thread::get_id();
  });
}

static constexpr unsigned OnlyPointer =
    OFFLOADCC_ATTACH | OFFLOADCC_FOLLOWED | OFFLOADCC_ASSIGNED;

void DataEnvironment::claimOvershoot(const Pieces &Data) {
  for (const Piece &Each : Data) {
    const Mapping *Mapped = Each.Mapped;
    if (!Each.has(OFFLOADCC_MAY_OVERSHOOT) || !Mapped)
      continue;
    // It lies within what a clause gave for this pointer.
    if (!Each.IsClipped && !Mapped->IsImplicit &&
        (Mapped->Origin == Each.Data || Mapped->Host.contains(Each.Data)))
      continue;
    if (!Claimed)
      Claimed = Claim{&Data, std::this_thread::get_id(), {}};
    Claimed->Bytes.push_back(Mapped->Host);
  }
}

bool DataEnvironment::overlapsClaim(
    std::span<const offloadcc_item> Items) const {
  auto MayOverlap = [&](const offloadcc_item &Item) {
    if (Item.flags &
            (OnlyPointer | OFFLOADCC_MAY_OVERSHOOT | OFFLOADCC_BARE_POINTER) ||
        flatRank(Item.ref) < Item.ref.rank)
      return true;
    Range Bytes = firstPart(Item.ref).Bytes.span();
    return std::ranges::any_of(
        Claimed->Bytes, [&](Range Each) { return Each.overlaps(Bytes); });
  };
  return Claimed->Thread != std::this_thread::get_id() &&
         (Items.empty() || std::ranges::any_of(Items, MayOverlap));
}

bool DataEnvironment::mustWaitFor(std::span<const offloadcc_item> Items) {
  // Two threads that each held some would wait for each other.
  if (holdsImplicitCopies() ||
      (Claimed && Claimed->Thread == std::this_thread::get_id()))
    return false;
  for (const offloadcc_item &Item : Items) {
    Range Bytes =
        Item.flags & OnlyPointer ? Range() : firstPart(Item.ref).Bytes.span();
    const Mapping *First = Bytes.empty() ? nullptr : Table.overlapping(Bytes);
    if (!First || (!First->IsImplicit && First->Host.contains(Bytes)))
      continue;
    for (const Mapping *Each : Table.allOverlapping(Bytes))
      if (Each->IsImplicit && !Each->IsPermanent &&
          (Each->MayBeWritten || !(Item.flags & OFFLOADCC_UNWRITTEN) ||
           !Each->Host.contains(Bytes) || !Each->Pointers.empty()))
        return true;
  }
  return false;
}

bool DataEnvironment::mayVanish(const Mapping &Existing,
                                const Pieces &Own) const {
  return Existing.IsImplicit && !Existing.IsPermanent &&
         isUsedByOtherThreads() &&
         std::ranges::find(Own, &Existing, &Piece::Mapped) == Own.end() &&
         std::ranges::none_of(Listings, [&](const Listing &Each) {
           return Each.Mapped == &Existing &&
                  Each.Thread == std::this_thread::get_id();
         });
}

} // namespace offloadcc::rt
