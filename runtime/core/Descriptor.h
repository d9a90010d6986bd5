// What a Fortran descriptor says of its data.
#ifndef OFFLOADCC_RUNTIME_CORE_DESCRIPTOR_H
#define OFFLOADCC_RUNTIME_CORE_DESCRIPTOR_H

#include "core/Range.h"
#include "offloadcc/fortran.h"
#include <algorithm>
#include <span>

namespace offloadcc::rt {

inline std::span<const offloadcc_fortran_dim>
dimsOf(const offloadcc_descriptor &Data) {
  return {Data.dims, Data.rank};
}

inline bool isAssumedSize(const offloadcc_descriptor &Data) {
  return Data.rank && dimsOf(Data).back().extent < 0;
}

/// From the lowest byte to the highest. Empty for an assumed size.
inline Range spanOf(const offloadcc_descriptor *Data) {
  if (!Data || !Data->base)
    return {};
  Range Bytes = Range::of(Data->base, Data->element_size);
  for (const offloadcc_fortran_dim &Dim : dimsOf(*Data)) {
    if (Dim.extent <= 0)
      return Range::of(Data->base, 0);
    (Dim.stride < 0 ? Bytes.Begin : Bytes.End) += (Dim.extent - 1) * Dim.stride;
  }
  return Bytes;
}

/// The bytes of the descriptor at \p Slot that follow its address.
inline Range boundsAt(Address Slot) {
  const auto &Data = *static_cast<offloadcc_descriptor *>(pointerTo(Slot));
  return {Slot + sizeof(void *), addressOf(Data.dims + Data.rank)};
}

} // namespace offloadcc::rt

#endif
