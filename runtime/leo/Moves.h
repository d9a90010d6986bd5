// A LEO directive's data, cut into parts that each lie in one device object.
#ifndef OFFLOADCC_RUNTIME_LEO_MOVES_H
#define OFFLOADCC_RUNTIME_LEO_MOVES_H

#include "core/Mapping.h"
#include "core/Section.h"
#include "core/SmallVector.h"

namespace offloadcc::rt {

/// The Part is the device's side: what into names for 'in', and otherwise the
/// clause's own reference.
struct Move : Part {
  const offloadcc_item *Item;
  const offloadcc_ref *Ref;
  /// The host's side, which differs only with into.
  Section HostBytes;
  /// What the alloc modifier selects; empty without one.
  Range Allocated{};

  Mapping *Mapped = nullptr;
  /// The mapping that holds the device's copy of Pointer, if that is to be set.
  Mapping *Holder = nullptr;
  /// This directive took a reference to Mapped.
  bool IsCounted = false;

  bool has(unsigned Mask) const { return Item->flags & Mask; }
  bool namesOnlyPointer() const {
    return has(OFFLOADCC_FOLLOWED | OFFLOADCC_ASSIGNED);
  }
  bool copies(unsigned Way) const {
    return has(Way) && !IsSpine && !Bytes.empty() && !HostBytes.empty();
  }
  /// False for a plain nocopy, which leaves the device's pointer as it is.
  bool looksUpBuffer() const {
    return Pointer &&
           has(OFFLOADCC_IN | OFFLOADCC_OUT | OFFLOADCC_ALLOC |
               OFFLOADCC_FREE) &&
           !namesOnlyPointer();
  }
  bool isAllocatedByRegion() const {
    return has(OFFLOADCC_PREALLOCATED) && has(OFFLOADCC_ALLOC);
  }
  /// What copying in will set, if that is one range.
  Range overwritten() const {
    return copies(OFFLOADCC_IN) && Bytes.isContiguous()
               ? Range::of(Bytes.span().Begin, HostBytes.bytes())
               : Range();
  }
};

class Moves : public SmallVector<Move, 8> {
public:
  /// Checks what can be checked without a device.
  explicit Moves(std::span<const offloadcc_item> Items);

private:
  void add(const offloadcc_item &Item);
};

/// What a targetptr item selects when its pointer is \p Base.
Section sectionAt(const offloadcc_ref &Ref, Address Base);

} // namespace offloadcc::rt

#endif
