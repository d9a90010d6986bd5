// One byte of state for each byte of host and device memory.
#ifndef OFFLOADCC_RUNTIME_CHECK_SHADOW_H
#define OFFLOADCC_RUNTIME_CHECK_SHADOW_H

#include "core/Range.h"
#include <atomic>
#include <span>

namespace offloadcc::rt::check {

/// A test of the Bits decides whether an access takes the slow path.
enum State : std::uint8_t {
  Untracked = 0,

  DeviceBit = 0x80,
  /// Host memory that is or was mapped.
  HostBit = 0x40,
  /// Host memory from the allocator. Stands beside a host state, or alone.
  HeapBit = 0x20,
  /// A read may be a fault.
  SuspectBit = 0x10,
  /// A write makes the other side's copy stale.
  SharedBit = 0x08,
  /// A copy that nobody has waited for fills it. Stands beside a host state.
  DownloadingBit = 0x04,
  /// With DeviceBit: a write is a fault too.
  ForbiddenBit = 0x02,

  /// Has no host counterpart, or is an attached pointer.
  DeviceOwn = DeviceBit,
  DeviceChanged = DeviceBit | 1,
  /// Known to equal the host's copy.
  DeviceEqual = DeviceBit | SharedBit,
  /// Has a value, which may rightly differ from the host's.
  DeviceValid = DeviceBit | SharedBit | 1,
  DeviceUnset = DeviceBit | SuspectBit,
  DeviceStale = DeviceBit | SuspectBit | 1,
  DeviceOutside = DeviceBit | SuspectBit | ForbiddenBit,
  DeviceFreed = DeviceOutside | 1,
  /// An attached pointer, whose host copy has been written since.
  DeviceRepointed = DeviceBit | SuspectBit | SharedBit,

  HostChanged = HostBit,
  HostValid = HostBit | SharedBit,
  HostStale = HostBit | SuspectBit,
  /// Stale, and the mapping has gone.
  HostLost = HostBit | SuspectBit | 1,
  /// Copied back from device bytes that had no value.
  HostClobbered = HostBit | SuspectBit | 2,
};

/// \p Bits without those that stand beside a state.
inline State plain(std::uint8_t Bits) {
  return State(Bits & ~(HeapBit | DownloadingBit));
}

namespace shadow {

inline constexpr int ChunkBits = 24, AddressBits = 47;
inline constexpr Address ChunkSize = Address{1} << ChunkBits;

/// A chunk is null until something in it is tracked. Each is followed by a few
/// bytes that may be read.
inline std::atomic<std::uint8_t *> *Chunks = nullptr;

void reserve();

/// Pages that take no memory until they are written.
void *mapZeros(std::size_t Size);

/// Null if nothing near \p At is tracked.
inline std::uint8_t *find(Address At) {
  if (At >> AddressBits)
    return nullptr;
  std::uint8_t *Chunk = Chunks[At >> ChunkBits].load(std::memory_order_acquire);
  return Chunk ? Chunk + (At & (ChunkSize - 1)) : nullptr;
}

inline std::uint8_t get(Address At) {
  const std::uint8_t *Found = find(At);
  return Found ? *Found : std::uint8_t{Untracked};
}

/// The states from \p At on, as far as \p Size and its chunk allow.
std::span<std::uint8_t> piece(Address At, std::size_t Size);

/// The bits that any byte of the range has.
std::uint8_t unionOf(Range Bytes);

/// Replaces each state by what \p Change makes of it.
template <typename Function> void update(Range Bytes, Function Change) {
  while (!Bytes.empty()) {
    std::span<std::uint8_t> States = piece(Bytes.Begin, Bytes.size());
    for (std::uint8_t &Each : States)
      Each = Change(Each);
    Bytes.Begin += States.size();
  }
}

/// Leaves HeapBit and DownloadingBit as they are.
inline void set(Range Bytes, State New) {
  update(Bytes, [New](std::uint8_t Old) {
    return New | (Old & (HeapBit | DownloadingBit));
  });
}

void clear(Range Bytes);

/// Calls \p Visit with each longest part of \p Bytes that has one plain state.
template <typename Function> void forEachRun(Range Bytes, Function Visit) {
  while (!Bytes.empty()) {
    std::span<std::uint8_t> States = piece(Bytes.Begin, Bytes.size());
    std::uint64_t Eight = States[0] * 0x0101010101010101, Next;
    std::size_t Length = 1;
    while (Length + 8 <= States.size() &&
           (std::memcpy(&Next, &States[Length], 8), Next == Eight))
      Length += 8;
    while (Length < States.size() && States[Length] == States[0])
      ++Length;
    Visit(Range::of(Bytes.Begin, Length), plain(States[0]));
    Bytes.Begin += Length;
  }
}

} // namespace shadow
} // namespace offloadcc::rt::check

#endif
