#include "leo/Moves.h"
#include "core/Error.h"
#include <bit>

namespace offloadcc::rt {

Moves::Moves(std::span<const offloadcc_item> Items) {
  for (const offloadcc_item &Item : Items)
    add(Item);
}

Section sectionAt(const offloadcc_ref &Ref, Address Base) {
  if (isJagged(Ref) || !Ref.pointer)
    fatal("targetptr needs a pointer to one block, which '{}' is not",
          Ref.text);
  return {Base, Ref.element_size,
          std::span(Ref.dims, static_cast<std::size_t>(Ref.rank)), Ref.text};
}

static void validateModifiers(const offloadcc_item &Item) {
  constexpr std::size_t MaxAlign = std::size_t{1} << 30;
  if (Item.align && (!std::has_single_bit(Item.align) || Item.align > MaxAlign))
    fatal("align({}) of '{}' is not a power of two up to {}",
          static_cast<std::ptrdiff_t>(Item.align), Item.ref.text, MaxAlign);
  constexpr unsigned SentToUnknownBlock =
      OFFLOADCC_PREALLOCATED | OFFLOADCC_ALLOC | OFFLOADCC_IN;
  if ((Item.flags & SentToUnknownBlock) == SentToUnknownBlock)
    fatal("'{}' is preallocated with alloc_if(1), so it cannot be copied in: "
          "the region has yet to allocate it",
          Item.ref.text);
}

void Moves::add(const offloadcc_item &Item) {
  if (Item.flags & (OFFLOADCC_FOLLOWED | OFFLOADCC_ASSIGNED)) {
    Section None{Range()};
    return forEachPointer(Item, [&](Address Slot) {
      push_back({{0, Slot, Range()}, &Item, &Item.ref, None});
    });
  }
  validateModifiers(Item);
  bool SendsInto = Item.into && Item.flags & OFFLOADCC_IN;
  const offloadcc_ref &OnDevice = SendsInto ? *Item.into : Item.ref;
  std::size_t First = size();
  forEachPart(OnDevice, [&](const Part &Each) {
    push_back({Each, &Item, &OnDevice, Each.Bytes});
  });
  std::span<Move> Added = std::span(*this).subspan(First);

  // The device's pointer is not the host's yet, and may be null.
  if (Item.flags & OFFLOADCC_TARGETPTR)
    Added.front().Bytes = sectionAt(OnDevice, Added.front().Data);
  auto ForEachPair = [&](const offloadcc_ref &Other, auto &&Visit) {
    std::size_t Count = 0;
    forEachPart(Other, [&](const Part &Each) {
      if (Count < Added.size())
        Visit(Added[Count], Each.Bytes);
      ++Count;
    });
    return Count;
  };
  if (Item.alloc)
    ForEachPair(*Item.alloc, [](Move &Each, const Section &Bytes) {
      Each.Allocated = Bytes.span();
    });
  if (Item.into && ForEachPair(SendsInto ? Item.ref : *Item.into,
                               [](Move &Each, const Section &Bytes) {
                                 Each.HostBytes = Bytes;
                               }) != Added.size())
    fatal("'{}' and '{}' have different numbers of rows", Item.ref.text,
          Item.into->text);

  if (Item.flags & OFFLOADCC_STRING && Item.ref.data && !Item.into) {
    const auto *Text = static_cast<const char *>(Item.ref.data);
    Added.front().Bytes = Added.front().HostBytes =
        Section(Range::of(Text, std::strlen(Text) + 1));
  }
  if (!Item.into)
    return;
  for (const Move &Each : Added) {
    std::size_t Source = (SendsInto ? Each.HostBytes : Each.Bytes).bytes();
    std::size_t Room = (SendsInto ? Each.Bytes : Each.HostBytes).bytes();
    if (Source > Room)
      fatal("size of the source '{}', {} bytes, differs from size of the "
            "destination '{}', {} bytes",
            Item.ref.text, Source, Item.into->text, Room);
  }
}

} // namespace offloadcc::rt
