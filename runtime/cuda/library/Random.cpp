// The C library's random numbers, with glibc's sequences.
#include "cuda/library/Hardware.h"

namespace offloadcc::gpu {

/// `rand` adds the numbers that it made 3 and 31 turns before.
constexpr unsigned ShortLag = 3, LongLag = 31;
static unsigned History[LongLag], Oldest, IsSeeded, HistoryLock;

static unsigned advance() {
  unsigned Next = History[(Oldest + ShortLag) % LongLag] += History[Oldest];
  Oldest = (Oldest + 1) % LongLag;
  return Next >> 1;
}

static void seed(unsigned Seed) {
  constexpr std::int64_t Prime = 2147483647;
  std::int64_t Word = static_cast<std::int32_t>(Seed ? Seed : 1);
  for (unsigned &Each : History) {
    Each = Word;
    Word = (Word * 16807 % Prime + Prime) % Prime;
  }
  Oldest = 0;
  for (unsigned Turn = 0; Turn < 10 * LongLag; ++Turn)
    advance();
  IsSeeded = true;
}

PROVIDE(srand, void, unsigned Seed) {
  lock(&HistoryLock);
  seed(Seed);
  unlock(&HistoryLock);
}

PROVIDE(rand, int) {
  lock(&HistoryLock);
  if (!IsSeeded)
    seed(1);
  int Next = advance();
  unlock(&HistoryLock);
  return Next;
}

PROVIDE(rand_r, int, unsigned *State) {
  auto NextBits = [&](unsigned Count) {
    *State = *State * 1103515245 + 12345;
    return *State >> 16 & ((1U << Count) - 1);
  };
  unsigned High = NextBits(11), Middle = NextBits(10);
  return High << 20 | Middle << 10 | NextBits(10);
}

static std::uint64_t next48Bits(unsigned short *State) {
  std::uint64_t Bits = 0;
  __builtin_memcpy(&Bits, State, 6);
  Bits = (Bits * 0x5deece66d + 11) & 0xffffffffffff;
  __builtin_memcpy(State, &Bits, 6);
  return Bits;
}

PROVIDE(erand48, double, unsigned short *State) {
  return next48Bits(State) * 0x1p-48;
}
PROVIDE(nrand48, long, unsigned short *State) {
  return next48Bits(State) >> 17;
}
PROVIDE(jrand48, long, unsigned short *State) {
  return static_cast<std::int32_t>(next48Bits(State) >> 16);
}

} // namespace offloadcc::gpu
