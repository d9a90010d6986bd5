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
          std::span<const offloadcc_dim> Dims, const char *Text)
      : First(Data), Width(ElementSize) {
    if (Dims.size() == 1 && isShortRun(Dims.front())) {
      First += Dims.front().start * Width;
      Width *= Dims.front().length;
    } else if (!Dims.empty()) {
      select(Dims, Text);
      return;
    }
    Span = Range::of(First, Width);
  }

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
  /// which has at least as many bytes. \p Variable is as in Box.
  friend void copySection(Stream &Work, Direction Way, const Section &To,
                          const Section &From, const char *Variable);

private:
  /// Whether \p Dim selects adjacent elements within its bound, and all the
  /// numbers are too small to overflow. Most clauses do.
  bool isShortRun(const offloadcc_dim &Dim) const {
    return Dim.stride == 1 && Dim.pitch == Width && Dim.length > 0 &&
           (Dim.start | Dim.length | Width | First >> 32) < 1 << 28 &&
           (Dim.extent <= 1 || Dim.start + Dim.length <= Dim.extent);
  }
  void select(std::span<const offloadcc_dim> Dims, const char *Text);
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
                 const Section &From, const char *Variable);

/// The index of the first dimension reached through a pointer in the one
/// before, or the rank.
inline int flatRank(const offloadcc_ref &Ref) {
  int Rank = Ref.rank > 0 ? 1 : 0;
  while (Rank < Ref.rank && Ref.dims[Rank].extent != -1)
    ++Rank;
  return Rank;
}

inline bool isJagged(const offloadcc_ref &Ref) {
  return Ref.rank > 1 && flatRank(Ref) < Ref.rank;
}

/// A part of a reference that lies in one host object.
struct Part {
  Part(Address Data, Address Pointer, Range Bytes)
      : Data(Data), Pointer(Pointer), Bytes(Bytes) {}

  /// The one part of a flat reference, or a jagged one's spine. A part whose
  /// data is null is empty.
  explicit Part(const offloadcc_ref &Ref, bool IsRow = false)
      : Data(addressOf(Ref.data)), Pointer(addressOf(Ref.pointer)),
        Bytes(Data, isJagged(Ref) ? sizeof(void *) : Ref.element_size,
              {Ref.dims, static_cast<std::size_t>(flatRank(Ref))}, Ref.text),
        IsSpine(isJagged(Ref)), IsRow(IsRow) {
    if (!Data)
      Bytes = Section(Range());
  }

  /// The element whose indices are all 0.
  Address Data;
  /// The host pointer that leads here, or 0.
  Address Pointer;
  Section Bytes;
  /// The part holds the pointers to a jagged array's rows: `a[0:n]` of
  /// `a[0:n][0:m]`, where `a` is a `double **`.
  bool IsSpine = false;
  bool IsRow = false;
};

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
  const Part First(Ref, IsRow);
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
