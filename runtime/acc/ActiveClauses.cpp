// What the constructs in progress hold, in each host thread.
#include "acc/DataEnvironment.h"
#include <ranges>

namespace offloadcc::rt {

void DataEnvironment::addActiveClauses(const Pieces &Data) {
  for (const Piece &Each : Data)
    if (Each.Mapped && !Each.IsRow && !Each.has(OFFLOADCC_BARE_POINTER))
      ActiveClauses.push_back({&Data, Each.Data, Each.Pointer, Each.Text,
                               Each.Mapped, std::this_thread::get_id(),
                               Table.lastSerial()});
}

void DataEnvironment::removeActiveClauses(const Pieces &Data) {
  std::erase_if(ActiveClauses, [&](const ActiveClause &Each) {
    return Each.Construct == &Data;
  });
}

/// A construct may have begun before its thread started a team.
template <typename Predicate>
static const ActiveClause *findInnermost(std::span<const ActiveClause> All,
                                         Predicate Matches) {
  const ActiveClause *Foreign = nullptr;
  bool IsAmbiguous = false;
  for (const ActiveClause &Each : std::views::reverse(All)) {
    if (!Matches(Each))
      continue;
    if (Each.Thread == std::this_thread::get_id())
      return &Each;
    Foreign = Foreign ? Foreign : &Each;
    IsAmbiguous |=
        Foreign->Thread != Each.Thread && Foreign->Mapped != Each.Mapped;
  }
  return IsAmbiguous ? nullptr : Foreign;
}

const ActiveClause *DataEnvironment::findActiveClause(Address Data,
                                                      const char *Text) const {
  return findInnermost(ActiveClauses, [&](const ActiveClause &Each) {
    return Each.Data == Data && isSameText(Each.Text, Text);
  });
}

const ActiveClause *DataEnvironment::findActiveClause(Address Slot) const {
  const ActiveClause *Found =
      findInnermost(ActiveClauses, [&](const ActiveClause &Each) {
        return Each.Pointer == Slot;
      });
  bool HasOtherSection =
      Found &&
      std::ranges::any_of(ActiveClauses, [&](const ActiveClause &Other) {
        return Other.Pointer == Slot && Other.Thread == Found->Thread &&
               Other.Mapped != Found->Mapped;
      });
  return HasOtherSection ? nullptr : Found;
}

bool DataEnvironment::holdsImplicitCopies() const {
  return std::ranges::any_of(ActiveClauses, [](const ActiveClause &Each) {
    return Each.Mapped->IsImplicit && Each.Thread == std::this_thread::get_id();
  });
}

void DataEnvironment::reserveOvershoot(const Pieces &Data) {
  for (const Piece &Each : Data) {
    const Mapping *Mapped = Each.Mapped;
    if (!Each.has(OFFLOADCC_MAY_OVERSHOOT) || !Mapped)
      continue;
    // It lies within what a clause gave for this pointer.
    if (!Each.IsClipped && !Mapped->IsImplicit &&
        (Mapped->Origin == Each.Data || Mapped->Host.contains(Each.Data)))
      continue;
    if (!Reserved)
      Reserved = Reservation{&Data, std::this_thread::get_id(), {}};
    Reserved->Bytes.push_back(Mapped->Host);
  }
}

bool DataEnvironment::overlapsReservation(
    std::span<const offloadcc_item> Items) const {
  auto MayOverlap = [&](const offloadcc_item &Item) {
    if (Item.flags & (NamesOnlyPointers | OFFLOADCC_MAY_OVERSHOOT |
                      OFFLOADCC_BARE_POINTER) ||
        isJagged(Item.ref))
      return true;
    Range Bytes = Part(Item.ref).Bytes.span();
    return std::ranges::any_of(
        Reserved->Bytes, [&](Range Each) { return Each.overlaps(Bytes); });
  };
  return Reserved->Thread != std::this_thread::get_id() &&
         (Items.empty() || std::ranges::any_of(Items, MayOverlap));
}

bool DataEnvironment::mustWaitFor(std::span<const offloadcc_item> Items) {
  // Two threads that each held some would wait for each other.
  if (holdsImplicitCopies() ||
      (Reserved && Reserved->Thread == std::this_thread::get_id()))
    return false;
  for (const offloadcc_item &Item : Items) {
    Range Bytes =
        Item.flags & NamesOnlyPointers ? Range() : Part(Item.ref).Bytes.span();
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

bool DataEnvironment::mayEndEarly(const Mapping &Existing,
                                  const Pieces &Own) const {
  return Existing.IsImplicit && !Existing.IsPermanent &&
         isUsedByOtherThreads() &&
         std::ranges::find(Own, &Existing, &Piece::Mapped) == Own.end() &&
         std::ranges::none_of(ActiveClauses, [&](const ActiveClause &Each) {
           return Each.Mapped == &Existing &&
                  Each.Thread == std::this_thread::get_id();
         });
}

} // namespace offloadcc::rt
