// The bytes that an array section selects.
#ifndef OFFLOADCC_RUNTIME_CORE_SECTION_H
#define OFFLOADCC_RUNTIME_CORE_SECTION_H

#include "core/Device.h"

namespace offloadcc::rt {

/// Equal runs of bytes on a grid, in the order of the section's elements.
class Section {
public:
  static constexpr int MaxAxes = 7;

  struct Axis {
    std::size_t Count;
    std::ptrdiff_t Step;
  };

  explicit Section(Range Bytes)
      : First(Bytes.Begin), Width(Bytes.size()), Span(Bytes) {}

  /// None of \p Dims follows a pointer. A negative length, or an index outside
  /// a declared bound, is an error that names \p Text.
  Section(Address Data, std::size_t ElementSize,
          std::span<const offloadcc_dim> Dims, const char *Text);

  bool empty() const { return Width == 0; }
  bool isContiguous() const { return AxisCount == 0; }
  /// From the lowest byte to the highest, gaps included.
  Range span() const { return Span; }
  std::size_t bytes() const { return Width * runCount(); }

  std::size_t runCount() const {
    std::size_t Count = 1;
    for (int I = 0; I < AxisCount; ++I)
      Count *= Axes[I].Count;
    return Count;
  }
  Range run(std::size_t Index) const;

  /// The same shape, \p Offset bytes on (modulo 2^64).
  Section movedBy(Address Offset) const {
    Section Moved = *this;
    Moved.First += Offset;
    Moved.Span = {Span.Begin + Offset, Span.End + Offset};
    return Moved;
  }

  /// Copies the elements of \p From, in order, to the first elements of \p To,
  /// which has at least as many bytes.
  friend void copySection(Stream &Work, Direction Way, const Section &To,
                          const Section &From);

private:
  void addAxis(Axis Outer, const char *Text);
  bool hasShapeOf(const Section &Other) const;
  /// This section's shape with no gaps, at \p Start.
  Section packedAt(Address Start) const;

  Address First;
  std::size_t Width;
  Range Span;
  int AxisCount = 0;
  /// Innermost first.
  std::array<Axis, MaxAxes> Axes;
};

void copySection(Stream &Work, Direction Way, const Section &To,
                 const Section &From);

/// A part of a reference that lies in one host object.
struct Part {
  /// The element whose indices are all 0.
  Address Data;
  /// The host pointer that leads here, or 0.
  Address Pointer;
  Section Bytes;
  /// It holds the pointers to a jagged array's rows.
  bool IsSpine = false;
  bool IsRow = false;
};

/// The index of the first dimension reached through a pointer in the one
/// before, or the rank.
inline int flatRank(const offloadcc_ref &Ref) {
  int Rank = Ref.rank > 0 ? 1 : 0;
  while (Rank < Ref.rank && Ref.dims[Rank].extent != -1)
    ++Rank;
  return Rank;
}

/// The one part of a flat reference, or a jagged one's spine. A part whose data
/// is null is empty.
inline Part firstPart(const offloadcc_ref &Ref, bool IsRow = false) {
  int Rank = flatRank(Ref);
  bool IsSpine = Rank < Ref.rank;
  Address Data = addressOf(Ref.data);
  Part First{Data, addressOf(Ref.pointer),
             Section(Data, IsSpine ? sizeof(void *) : Ref.element_size,
                     {Ref.dims, static_cast<std::size_t>(Rank)}, Ref.text),
             IsSpine, IsRow};
  if (!Data)
    First.Bytes = Section(Range{});
  return First;
}

/// The row of the jagged \p Ref whose pointer is at \p Slot.
inline offloadcc_ref rowAt(offloadcc_ref Ref, Address Slot) {
  int Rank = flatRank(Ref);
  Ref.dims += Rank;
  Ref.rank -= Rank;
  Ref.pointer = pointerTo(Slot);
  Ref.data = pointerTo(loadPointer(Slot));
  return Ref;
}

/// Visits the address of each pointer of an item that names only pointers.
template <typename Visitor>
void forEachPointer(const offloadcc_item &Item, Visitor &&Visit) {
  const offloadcc_ref &Ref = Item.ref;
  if (Ref.rank == 0 || Item.flags & OFFLOADCC_ATTACH)
    return Visit(addressOf(Ref.pointer));
  for (offloadcc_index I = 0; Ref.pointer && I < Ref.dims->length; ++I)
    Visit(addressOf(Ref.pointer) + I * Ref.dims->pitch);
}

/// Visits the first part, and then a jagged reference's rows.
template <typename Visitor>
void forEachPart(const offloadcc_ref &Ref, Visitor &&Visit,
                 bool IsRow = false) {
  const Part First = firstPart(Ref, IsRow);
  Visit(First);
  if (!First.IsSpine)
    return;
  for (std::size_t I = 0, Runs = First.Bytes.runCount(); I < Runs; ++I) {
    Range Slots = First.Bytes.run(I);
    for (Address Slot = Slots.Begin; Slot < Slots.End; Slot += sizeof(void *))
      forEachPart(rowAt(Ref, Slot), Visit, true);
  }
}

} // namespace offloadcc::rt

#endif
