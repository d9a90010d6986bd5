// Addresses and half-open ranges of them, on the host or on a device.
#ifndef OFFLOADCC_RUNTIME_CORE_RANGE_H
#define OFFLOADCC_RUNTIME_CORE_RANGE_H

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace offloadcc::rt {

/// An integer, because translated addresses often lie outside any object.
using Address = std::uintptr_t;

inline constexpr std::size_t PageSize = 4096;
inline constexpr std::size_t HugePageSize = std::size_t{2} << 20;

inline Address addressOf(const void *Pointer) {
  return reinterpret_cast<Address>(Pointer);
}

inline void *pointerTo(Address At) { return reinterpret_cast<void *>(At); }

/// The value of the host pointer at \p Slot, which may be in a packed struct.
inline Address loadPointer(Address Slot) {
  Address Value;
  std::memcpy(&Value, pointerTo(Slot), sizeof Value);
  return Value;
}

inline void storePointer(Address Slot, Address Value) {
  std::memcpy(pointerTo(Slot), &Value, sizeof Value);
}

/// \p Alignment is a power of two.
inline Address alignUp(Address Value, std::size_t Alignment) {
  assert(Alignment && !(Alignment & (Alignment - 1)));
  return (Value + Alignment - 1) & ~(Alignment - 1);
}

struct Range {
  Address Begin = 0, End = 0;

  static Range of(Address Begin, std::size_t Size) {
    return {Begin, Begin + Size};
  }
  static Range of(const void *Begin, std::size_t Size) {
    return of(addressOf(Begin), Size);
  }

  std::size_t size() const { return End - Begin; }
  bool empty() const { return Begin >= End; }
  bool contains(Address At) const { return Begin <= At && At < End; }
  bool contains(Range Part) const {
    return Begin <= Part.Begin && Part.End <= End;
  }
  bool overlaps(Range Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
  Range clippedTo(Range Other) const {
    return {std::max(Begin, Other.Begin), std::min(End, Other.End)};
  }
  /// The smallest range that holds both.
  Range joinedWith(Range Other) const {
    return {std::min(Begin, Other.Begin), std::max(End, Other.End)};
  }
  bool operator==(const Range &) const = default;
};

} // namespace offloadcc::rt

#endif
