// Chooses the mapping that a region means by a pointer: the one that holds the
// bytes that it touches, or else that of the clause that it stands under.
#ifndef OFFLOADCC_RUNTIME_ACC_REACH_H
#define OFFLOADCC_RUNTIME_ACC_REACH_H

#include "acc/DataEnvironment.h"

namespace offloadcc::rt {

/// The records that have one name. They differ only in their clauses.
using ReachGroup = std::span<const offloadcc_reach>;

/// Where the data is that a kernel reaches from one host address.
struct Reached {
  /// Null if it is not present.
  Mapping *Mapped = nullptr;
  /// The host bytes that the kernel may touch.
  Range Bytes{};
  /// Bytes lies in several places on the device, and Mapped holds only one
  /// part.
  bool IsScattered = false;

  static Reached allOf(Mapping *One) {
    return One ? Reached{One, One->Host} : Reached{};
  }
};

inline bool hasRange(const offloadcc_reach &Known) {
  return Known.flags & OFFLOADCC_REACH_TOUCHED && Known.length > 0;
}

inline Range touchedBy(const offloadcc_reach &Known) {
  return Range::of(addressOf(Known.data) + Known.start * Known.pitch,
                   Known.length * Known.pitch);
}

/// What reachThrough() gives, without a look-up, in the usual case that one of
/// the region's own mappings holds all that the pointer touches. Otherwise
/// empty.
inline Reached reachOwnPiece(const Pieces &Own, const offloadcc_reach &Known) {
  if (!Known.data || !hasRange(Known) ||
      Known.flags & OFFLOADCC_REACH_OPEN_ENDED)
    return {};
  Range Touched = touchedBy(Known);
  // Among more pieces than this, a look-up is quicker.
  constexpr std::size_t MaxPieces = 16;
  if (Own.size() <= MaxPieces && !Touched.empty())
    for (const Piece &Each : Own)
      if (Each.Mapped && Each.Mapped->Host.contains(Touched))
        return {Each.Mapped, Touched};
  return {};
}

/// The group that \p All starts with.
inline ReachGroup firstGroup(ReachGroup All) {
  std::size_t Count = 1;
  while (Count < All.size() && All[Count].flags & OFFLOADCC_REACH_AGAIN)
    ++Count;
  return All.first(Count);
}

/// \p Own has been entered. It is an error if two mappings could be meant.
Reached reachThrough(DataEnvironment &Present, const Pieces &Own,
                     ReachGroup Pointer);

/// \p Object is not empty. \p Known may be null.
Reached reachObject(DataEnvironment &Present, Range Object,
                    const offloadcc_reach *Known);

} // namespace offloadcc::rt

#endif
