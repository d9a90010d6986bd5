// What Fortran's kernels call. This is compiled to bitcode, from which each
// file takes the functions that it uses, and inlines them.
#include "offloadcc/fortran.h"
#include "offloadcc/kernel.h"
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <type_traits>

#define HELPER extern "C" [[gnu::always_inline]]

namespace {

using Index = offloadcc_index;

/// In the order of the compiler's Operator.
enum Operator : Index {
  Add,
  Multiply,
  Max,
  Min,
  BitAnd,
  BitOr,
  BitXor,
  And,
  Or,
  Equivalent,
  NotEquivalent
};

/// A scalar's value, and the piece of the loop that last set it, from 1.
struct LastValue {
  Index When;
  Index Bytes[4];
};

template <typename T> [[gnu::always_inline]] T identity(Index Kind) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_same_v<T, LastValue>)
    return {};
  else if constexpr (std::is_integral_v<T>)
    return Kind == Max   ? Limits::min()
           : Kind == Min ? Limits::max()
           : Kind == BitAnd
               ? T(-1)
               : T(Kind == Multiply || Kind == And || Kind == Equivalent);
  else if constexpr (std::is_floating_point_v<T>)
    return Kind == Max   ? -Limits::infinity()
           : Kind == Min ? Limits::infinity()
           : Kind == Add ? -T()
                         : T(1);
  else
    return Kind == Add ? -T() : T(1);
}

/// \p Later is from a higher gang or lane than \p Earlier.
template <typename T>
[[gnu::always_inline]] T fold(Index Kind, T Earlier, T Later) {
  if constexpr (std::is_same_v<T, LastValue>) {
    return Later.When >= Earlier.When ? Later : Earlier;
  } else {
    if constexpr (std::is_arithmetic_v<T>)
      if (Kind == Max || Kind == Min)
        return (Kind == Max ? Later > Earlier : Later < Earlier) ? Later
                                                                 : Earlier;
    if constexpr (std::is_integral_v<T>) {
      if (Kind >= And)
        return Kind == And  ? Earlier && Later
               : Kind == Or ? Earlier || Later
                            : (!Earlier == !Later) == (Kind == Equivalent);
      if (Kind >= BitAnd)
        return Kind == BitAnd  ? Earlier & Later
               : Kind == BitOr ? Earlier | Later
                               : Earlier ^ Later;
    }
    return Kind == Add ? Earlier + Later : Earlier * Later;
  }
}

#define FOLD(A, B) fold<T>(Kind, A, B)

/// Every thread of a gang calls this. Leaves the gang's total in its part of
/// \p Totals.
template <typename T>
[[gnu::always_inline]] void gather(Index Kind, const T *Mine, Index Count,
                                   T *Totals) {
  for (Index I = 0; I < Count; ++I) {
    T Total = Mine[I];
    OFFLOADCC_REDUCE_LANES(FOLD, Total);
    if (offloadcc_rank(OFFLOADCC_LANES) == 0)
      Totals[offloadcc_rank(OFFLOADCC_GANGS) * Count + I] = Total;
  }
}

/// Every thread of the last gang calls this. The order is fixed, so sums repeat
/// exactly.
template <typename T>
[[gnu::always_inline]] T total(Index Kind, const T *Totals, Index Count) {
  T Total = identity<T>(Kind);
  for (Index Gang = offloadcc_rank(OFFLOADCC_LANES);
       Gang < offloadcc_count(OFFLOADCC_GANGS);
       Gang += offloadcc_count(OFFLOADCC_LANES))
    Total = FOLD(Total, Totals[Gang * Count]);
  OFFLOADCC_REDUCE_LANES(FOLD, Total);
  return Total;
}

template <typename T>
[[gnu::always_inline]] void finish(Index Kind, T *Result, Index Count,
                                   const T *Totals) {
  for (Index I = 0; I < Count; ++I) {
    T Total = total(Kind, Totals + I, Count);
    if (offloadcc_rank(OFFLOADCC_LANES) == 0)
      Result[I] = FOLD(Result[I], Total);
  }
}

} // namespace

//===-- Reductions --------------------------------------------------------===//

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define REDUCTIONS(Name, T)                                                    \
  HELPER void offloadcc_fortran_start_##Name(Index Kind, T *Mine,              \
                                             Index Count) {                    \
    for (Index I = 0; I < Count; ++I)                                          \
      Mine[I] = identity<T>(Kind);                                             \
  }                                                                            \
  HELPER void offloadcc_fortran_gather_##Name(Index Kind, const T *Mine,       \
                                              Index Count, T *Totals) {        \
    gather(Kind, Mine, Count, Totals);                                         \
  }                                                                            \
  HELPER void offloadcc_fortran_finish_##Name(Index Kind, T *Result,           \
                                              Index Count, const T *Totals) {  \
    finish(Kind, Result, Count, Totals);                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

REDUCTIONS(i8, std::int8_t)
REDUCTIONS(i16, std::int16_t)
REDUCTIONS(i32, std::int32_t)
REDUCTIONS(i64, std::int64_t)
REDUCTIONS(f32, float)
REDUCTIONS(f64, double)
REDUCTIONS(f80, long double)
REDUCTIONS(cf32, _Complex float)
REDUCTIONS(cf64, _Complex double)
REDUCTIONS(cf80, _Complex long double)

HELPER void offloadcc_fortran_gather_last(const void *Mine, Index Size,
                                          Index When, LastValue *Totals) {
  LastValue Own{When, {}};
  __builtin_memcpy(Own.Bytes, Mine, Size);
  gather(0, &Own, 1, Totals);
}

HELPER void offloadcc_fortran_finish_last(void *Result, Index Size,
                                          const LastValue *Totals) {
  LastValue Last = total(0, Totals, 1);
  if (Last.When && offloadcc_rank(OFFLOADCC_LANES) == 0)
    __builtin_memcpy(Result, Last.Bytes, Size);
}

HELPER Index offloadcc_fortran_gang_is_last() {
  return offloadcc_gang_is_last();
}

//===-- Loops -------------------------------------------------------------===//

// A nest's iterations are numbered from 0, and a thread takes them a piece at a
// time. On a GPU a piece is one iteration. On a CPU it is what the thread has
// of one row, which is one run of the innermost loop. Row is the trips of that
// loop, or 0 if it is the only one.

HELPER Index offloadcc_fortran_share_begin(Index Trips, Index Levels) {
  return offloadcc_share_of(Trips, Levels).next;
}

HELPER Index offloadcc_fortran_share_end(Index Trips, Index Levels) {
  return offloadcc_share_of(Trips, Levels).end;
}

HELPER Index offloadcc_fortran_share_stride(Index Trips, Index Levels) {
  return offloadcc_share_of(Trips, Levels).stride;
}

HELPER Index offloadcc_fortran_piece_of(Index Iteration, Index Row) {
  return offloadcc_interleaves() ? Iteration : Row ? Iteration / Row : 0;
}

HELPER Index offloadcc_fortran_row_of(Index Piece, Index Row) {
  return !Row ? 0 : offloadcc_interleaves() ? Piece / Row : Piece;
}

/// The piece's first trip of the innermost loop.
HELPER Index offloadcc_fortran_piece_begin(Index Piece, Index Row,
                                           Index Begin) {
  if (offloadcc_interleaves())
    return Row ? Piece % Row : Piece;
  return offloadcc_greatest(Begin - Piece * Row, 0);
}

/// The number of its trips, from \p First on.
HELPER Index offloadcc_fortran_piece_trips(Index Piece, Index Row, Index First,
                                           Index End) {
  if (offloadcc_interleaves())
    return 1;
  return (Row ? offloadcc_least(End - Piece * Row, Row) : End) - First;
}

//===-- Data --------------------------------------------------------------===//

/// The calling gang's part of a capture with OFFLOADCC_BY_SCRATCH.
HELPER char *offloadcc_fortran_own_part(char *Scratch, Index Size) {
  return Scratch + offloadcc_rank(OFFLOADCC_GANGS) * Size;
}

HELPER void offloadcc_fortran_copy(void *To, const void *From, Index Size) {
  __builtin_memcpy(To, From, Size);
}

/// \p Slots are those of offloadcc_fortran_shape().
HELPER void offloadcc_fortran_describe(offloadcc_descriptor *Data, char *Base,
                                       const Index *Slots, Index Rank,
                                       Index SizeVaries) {
  Data->base = Base;
  if (SizeVaries)
    Data->element_size = Slots[0];
#pragma clang loop unroll(full)
  for (Index I = 0; I < Rank; ++I)
    Data->dims[I] = {Slots[3 * I + 1], Slots[3 * I + 2], Slots[3 * I + 3]};
}

HELPER void offloadcc_fortran_set_base(offloadcc_descriptor *Data, char *Base) {
  Data->base = Base;
}

HELPER Index offloadcc_fortran_on_device() { return OFFLOADCC_IS_ON_DEVICE(); }

/// Whether the first dimension has no gaps, or is not used.
HELPER Index offloadcc_fortran_is_dense(const offloadcc_descriptor *Data) {
  return Data->dims[0].stride == static_cast<Index>(Data->element_size) ||
         Data->dims[0].extent <= 1 || !Data->base;
}

/// Lets the optimiser see that it has none.
HELPER void offloadcc_fortran_make_dense(offloadcc_descriptor *Data) {
  Data->dims[0].stride = static_cast<Index>(Data->element_size);
}

/// A private allocatable that the kernel may reallocate is on the heap.
HELPER void *offloadcc_fortran_allocate(Index Size) {
  return Size < 0 ? nullptr : std::malloc(Size + 1);
}

HELPER void offloadcc_fortran_free(offloadcc_descriptor *Data) {
  std::free(Data->base);
}

HELPER void offloadcc_fortran_require_extent(Index Own, Index Given,
                                             const char *Message) {
  if (Own == Given)
    return;
  std::printf("%s\n", Message);
  std::exit(1);
}
