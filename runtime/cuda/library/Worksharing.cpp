// OpenMP's loops and reductions. Clang numbers every loop's iterations from 0,
// in steps of 1.
#include "cuda/library/Team.h"

namespace offloadcc::gpu {

using Count = std::uint64_t;

/// libomp's numbers for the schedules; the high bits are modifiers.
static bool isUnchunkedStatic(int Schedule) {
  return (Schedule & 0xffff) == 34;
}

/// By how much an unchunked static loop advances. In a wide team neighbours
/// take neighbouring iterations, so that their accesses coalesce.
ALWAYS_INLINE PROVIDE(static_step, Count, Count Left) {
  if (isOneLoop())
    return isFitted() ? Left + 1 : Count{gridX()} * laneCount();
  return isInWideTeam() ? teamSize() : 1;
}

template <typename Index>
ALWAYS_INLINE static void shareStatically(int Schedule, int *IsLast,
                                          Index *First, Index *Last,
                                          Index *Stride, Index Chunk) {
  Count Trips = Count(*Last) + 1, Me = threadNumber(), Size = teamSize();
  if (!isUnchunkedStatic(Schedule)) {
    Count Each = Chunk < 1 ? 1 : Count(Chunk) < Trips ? Chunk : Trips;
    Count Chunks = (Trips + Each - 1) / Each;
    *First = Me < Chunks ? Me * Each : Trips;
    *Last = Me < Chunks ? *First + Each - 1 : Trips - 1;
    *Stride = (Size < Chunks ? Size : Chunks) * Each;
    *IsLast = Me == (Chunks - 1) % Size;
  } else if (isInWideTeam()) {
    *First = Me;
    *IsLast = Me == (Trips - 1) % Size;
  } else {
    Count Each = Trips / Size, Left = Trips % Size;
    *First = Me * Each + (Me < Left ? Me : Left);
    *Last = *First + Each + (Me < Left) - 1;
    *IsLast = Count(*First) < Trips && Count(*Last) == Trips - 1;
  }
}

/// A dynamic loop's progress in one thread. The compiler passes it in place of
/// the source location. Chunks go round in turn, which is one of the orders
/// that a dynamic schedule may give.
struct Turns {
  Count Next, Trips, Chunk;
};

template <typename Index>
ALWAYS_INLINE static int takeTurn(Turns *Loop, int *IsLast, Index *First,
                                  Index *Last) {
  if (Loop->Next >= Loop->Trips)
    return 0;
  Count End = Loop->Next + Loop->Chunk;
  *First = Loop->Next;
  *Last = (End < Loop->Trips ? End : Loop->Trips) - 1;
  *IsLast = End >= Loop->Trips;
  Loop->Next += Loop->Chunk * teamSize();
  return 1;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PROVIDE_LOOPS(Suffix, Index)                                           \
  ALWAYS_INLINE PROVIDE(__kmpc_for_static_init_##Suffix, void, void *, int,    \
                        int Schedule, int *IsLast, Index *First, Index *Last,  \
                        Index *Stride, Index, Index Chunk) {                   \
    shareStatically(Schedule, IsLast, First, Last, Stride, Chunk);             \
  }                                                                            \
  ALWAYS_INLINE PROVIDE(__kmpc_dispatch_init_##Suffix, void, Turns *Loop, int, \
                        int, Index, Index Last, Index, Index Chunk) {          \
    Count Each = Chunk < 1 ? 1 : Chunk;                                        \
    *Loop = {threadNumber() * Each, Count(Last) + 1, Each};                    \
  }                                                                            \
  ALWAYS_INLINE PROVIDE(__kmpc_dispatch_next_##Suffix, int, Turns *Loop, int,  \
                        int *IsLast, Index *First, Index *Last, Index *) {     \
    return takeTurn(Loop, IsLast, First, Last);                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

PROVIDE_LOOPS(4, std::int32_t)
PROVIDE_LOOPS(4u, std::uint32_t)
PROVIDE_LOOPS(8, std::int64_t)
PROVIDE_LOOPS(8u, std::uint64_t)

PROVIDE(__kmpc_for_static_fini, void, void *, int) {}
PROVIDE(__kmpc_dispatch_deinit, void, void *, int) {}

/// What __kmpc_reduce tells its caller to do with its partial results.
enum Merge : int { Nothing, Plainly, Atomically };

ALWAYS_INLINE PROVIDE(reduce_alone, int) {
  return teamSize() == 1 ? Plainly : Atomically;
}

/// \p Fetch reads another lane's partial results, and \p Fold adds what was
/// read to the caller's. Only one thread of a block then needs an atomic.
ALWAYS_INLINE PROVIDE(reduce_in_block, int, void *Mine, void *Theirs,
                      void (*Fetch)(void *, void *, std::int64_t),
                      void (*Fold)(void *, void *)) {
  if (!isInWideTeam())
    return provided_reduce_alone();
  for (unsigned Gap = laneCount() / 2; Gap; Gap /= 2) {
    Fetch(Theirs, Mine, laneIndex() ^ Gap);
    if (laneIndex() < Gap)
      Fold(Mine, Theirs);
  }
  return laneIndex() == 0 ? Atomically : Nothing;
}

PROVIDE(__kmpc_end_reduce, void, void *, int, void *) {}
PROVIDE(__kmpc_end_reduce_nowait, void, void *, int, void *) {}

} // namespace offloadcc::gpu
