// A directive's data, cut into parts that each lie in one mapping.
#ifndef OFFLOADCC_RUNTIME_ACC_PIECES_H
#define OFFLOADCC_RUNTIME_ACC_PIECES_H

#include "core/Mapping.h"
#include "core/Section.h"
#include "core/SmallVector.h"
#include "core/ThreadState.h"

namespace offloadcc::rt {

inline bool isSameText(const char *A, const char *B) {
  return A == B || std::strcmp(A, B) == 0;
}

/// An item with one of these flags has no data of its own.
inline constexpr unsigned NamesOnlyPointers =
    OFFLOADCC_ATTACH | OFFLOADCC_FOLLOWED | OFFLOADCC_ASSIGNED;

struct Piece : Part {
  /// For a routine's arguments, or for a pointer alone.
  Piece(Address Data, Address Pointer, Range Bytes, const char *Text,
        unsigned Flags)
      : Part(Data, Pointer, Bytes), Text(Text), Flags(Flags) {}

  /// \p Source is a Part of \p Item, or a reference to make one from. A section
  /// is large, so the second form saves much of a launch's time.
  template <typename PartOrRef>
  Piece(const offloadcc_item &Item, const PartOrRef &Source)
      : Part(Source), Text(Item.ref.text), Flags(Item.flags),
        IsOneElement(Bytes.span().size() == Item.ref.element_size),
        Touched(Item.alloc), ElementSize(Item.ref.element_size) {
    const offloadcc_ref &Ref = Item.ref;
    if (Ref.rank > 0 && Ref.dims->extent > 0 && !IsRow)
      ArraySize = Ref.dims->extent * Ref.dims->pitch;
    if (Ref.variable && Ref.rank > 0 && !Ref.pointer)
      Container = addressOf(Ref.variable->address);
  }

  const char *Text;
  /// Of offloadcc_item_flags.
  unsigned Flags;
  /// The size of the array that starts at Data; 0 behind a pointer, or for a
  /// non-array.
  std::size_t ArraySize = 0;
  bool IsOneElement = false;

  /// The mapping on which the piece holds a reference, or null.
  Mapping *Mapped = nullptr;
  /// This directive made that mapping.
  bool IsNew = false;
  bool IsAttached = false;
  /// See clipToObject().
  bool IsClipped = false;
  /// The part that the region may touch (see OFFLOADCC_EXACT), or null. Valid
  /// only during the directive.
  const offloadcc_ref *Touched = nullptr;
  /// The struct whose flexible array member this is, the data of the piece that
  /// this was cut from, or 0.
  Address Container = 0;
  std::size_t ElementSize = 1;
  /// See saveDeviceBytes().
  std::shared_ptr<std::byte[]> Saved{};

  bool has(unsigned Mask) const { return Flags & Mask; }
  /// The address from which the program reaches the piece.
  Address origin() const {
    return Container ? Container : Pointer ? loadPointer(Pointer) : Data;
  }
  bool isWhollyMapped() const {
    return Mapped && Mapped->Host.contains(Bytes.span());
  }
};

class Pieces : public SmallVector<Piece, 6> {
public:
  /// Of a jagged array for which \p SkipsRows is true, takes only the spine.
  template <typename Predicate>
  Pieces(std::span<const offloadcc_item> Items, Predicate SkipsRows) {
    for (const offloadcc_item &Item : Items) {
      AllFlags |= Item.flags;
      if (Item.flags & NamesOnlyPointers)
        addPointers(Item);
      else if (isJagged(Item.ref) && !SkipsRows(Item.ref))
        addRows(Item);
      else
        emplace_back(Item, Item.ref);
    }
  }
  explicit Pieces(const offloadcc_acc_directive &Directive)
      : Pieces(std::span(Directive.items, Directive.item_count),
               [](const offloadcc_ref &) { return false; }) {}

  /// For a routine's arguments.
  Pieces(Range Bytes, unsigned Flags, const void *Pointer = nullptr)
      : AllFlags(Flags) {
    emplace_back(Bytes.Begin, addressOf(Pointer), Bytes.Begin ? Bytes : Range(),
                 routineVariable(), Flags);
  }

  /// Whether any piece has one of the flags in \p Mask.
  bool anyHas(unsigned Mask) const { return AllFlags & Mask; }

private:
  void addPointers(const offloadcc_item &Item) {
    forEachPointer(Item, [&](Address Slot) {
      Piece &New = emplace_back(0, Slot, Range(), Item.ref.text, Item.flags);
      if (Item.flags & OFFLOADCC_FOLLOWED) {
        New.Data = addressOf(Item.ref.data);
        New.ElementSize = Item.ref.element_size;
      }
    });
  }
  void addRows(const offloadcc_item &Item) {
    forEachPart(Item.ref, [&](const Part &Each) { emplace_back(Item, Each); });
  }

  unsigned AllFlags = 0;
};

} // namespace offloadcc::rt

#endif
