// A directive's data, cut into parts that each lie in one mapping.
#ifndef OFFLOADCC_RUNTIME_ACC_PIECES_H
#define OFFLOADCC_RUNTIME_ACC_PIECES_H

#include "core/Mapping.h"
#include "core/Section.h"
#include "core/SmallVector.h"

namespace offloadcc::rt {

inline bool isSameText(const char *A, const char *B) {
  return A == B || std::strcmp(A, B) == 0;
}

struct Piece : Part {
  const char *Text;
  /// Of offloadcc_item_flags.
  unsigned Flags;
  /// Of the array that Data starts; 0 behind a pointer, or for a non-array.
  std::size_t ArraySize = 0;
  bool IsOneElement = false;

  /// The mapping on which the piece holds a reference, or null.
  Mapping *Mapped = nullptr;
  /// This directive made that mapping.
  bool IsNew = false;
  bool IsAttached = false;
  /// See clipToObject().
  bool IsClipped = false;
  /// The item's own, or null. Valid only during its directive.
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
    for (const offloadcc_item &Item : Items)
      add(Item, flatRank(Item.ref) < Item.ref.rank && SkipsRows(Item.ref));
  }
  explicit Pieces(const offloadcc_acc_directive &Directive)
      : Pieces(std::span(Directive.items, Directive.item_count),
               [](const offloadcc_ref &) { return false; }) {}

  /// For a routine's arguments.
  Pieces(Range Bytes, unsigned Flags, const void *Pointer = nullptr) {
    push_back({{Bytes.Begin, addressOf(Pointer),
                Section(Bytes.Begin ? Bytes : Range())},
               "the data",
               Flags});
  }

  /// Whether any has OFFLOADCC_ASSIGNED.
  bool AssignsMembers = false;

private:
  void add(const offloadcc_item &Item, bool SkipsRows) {
    const offloadcc_ref &Ref = Item.ref;
    AssignsMembers |= (Item.flags & OFFLOADCC_ASSIGNED) != 0;
    if (Item.flags &
        (OFFLOADCC_ATTACH | OFFLOADCC_FOLLOWED | OFFLOADCC_ASSIGNED))
      return forEachPointer(Item, [&](Address Slot) {
        push_back({{0, Slot, Section(Range())}, Ref.text, Item.flags});
        if (Item.flags & OFFLOADCC_FOLLOWED) {
          back().Data = addressOf(Ref.data);
          back().ElementSize = Ref.element_size;
        }
      });
    std::size_t ArraySize = Ref.rank > 0 && Ref.dims->extent > 0
                                ? Ref.dims->extent * Ref.dims->pitch
                                : 0;
    auto Add = [&](const Part &Each) {
      push_back({Each, Ref.text, Item.flags, Each.IsRow ? 0 : ArraySize,
                 Each.Bytes.span().size() == Ref.element_size});
      back().Touched = Item.alloc;
      back().ElementSize = Ref.element_size;
      if (Ref.variable && Ref.rank > 0 && !Ref.pointer)
        back().Container = addressOf(Ref.variable->address);
    };
    if (SkipsRows)
      Add(firstPart(Ref));
    else
      forEachPart(Ref, Add);
  }
};

} // namespace offloadcc::rt

#endif
