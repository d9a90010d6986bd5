#include "check/Shadow.h"
#include "core/Error.h"
#include <sys/mman.h>

namespace offloadcc::rt::check::shadow {
namespace {

constexpr std::size_t PaddedChunkSize = ChunkSize + 4096;

std::size_t sizeInChunk(Address At, std::size_t Size) {
  return std::min(Size, ChunkSize - (At & (ChunkSize - 1)));
}

} // namespace

void *mapZeros(std::size_t Size) {
  void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Pages == MAP_FAILED)
    fatal("out of memory for the data checker");
  return Pages;
}

void reserve() {
  Chunks = static_cast<std::atomic<std::uint8_t *> *>(
      mapZeros(sizeof *Chunks << (AddressBits - ChunkBits)));
}

std::span<std::uint8_t> piece(Address At, std::size_t Size) {
  At &= (Address{1} << AddressBits) - 1;
  if (!find(At)) {
    auto *Fresh = static_cast<std::uint8_t *>(mapZeros(PaddedChunkSize));
    std::uint8_t *None = nullptr;
    if (!Chunks[At >> ChunkBits].compare_exchange_strong(None, Fresh))
      munmap(Fresh, PaddedChunkSize);
  }
  return {find(At), sizeInChunk(At, Size)};
}

[[gnu::target_clones("avx2", "default")]] static std::uint8_t
unionOfStates(const std::uint8_t *States, std::size_t Size) {
  using Block [[gnu::vector_size(32)]] = std::uint64_t;
  Block Wide{}, Next;
  std::size_t Done = 0;
  // So short a loop would run at a speed that depends on its alignment.
#pragma GCC unroll 4
  for (; Done + sizeof Next <= Size; Done += sizeof Next) {
    std::memcpy(&Next, States + Done, sizeof Next);
    Wide |= Next;
  }
  std::uint64_t Bits = Wide[0] | Wide[1] | Wide[2] | Wide[3];
  for (; Done < Size; ++Done)
    Bits |= States[Done];
  for (int Shift : {32, 16, 8})
    Bits |= Bits >> Shift;
  return Bits;
}

std::uint8_t unionOf(Range Bytes) {
  std::uint8_t Bits = 0;
  while (!Bytes.empty() && !(Bytes.Begin >> AddressBits)) {
    std::size_t Size = sizeInChunk(Bytes.Begin, Bytes.size());
    if (const std::uint8_t *States = find(Bytes.Begin))
      Bits |= unionOfStates(States, Size);
    Bytes.Begin += Size;
  }
  return Bits;
}

void clear(Range Bytes) {
  // Reading first keeps untouched pages of the shadow free.
  constexpr std::size_t Step = 1 << 16;
  for (Address At = Bytes.Begin; At < Bytes.End; At += Step)
    if (Range Part = Range::of(At, Step).clippedTo(Bytes); unionOf(Part))
      update(Part, [](std::uint8_t) { return Untracked; });
}

} // namespace offloadcc::rt::check::shadow
