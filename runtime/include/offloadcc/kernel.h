/* What rewritten source uses inside kernels. Like abi.h, it comes before the
 * user's first line and includes no library header. */
#ifndef OFFLOADCC_KERNEL_H
#define OFFLOADCC_KERNEL_H

#include "records.h"

#ifdef __clang__
#define OFFLOADCC_KERNEL __attribute__((annotate("offloadcc.kernel")))
/* A GPU image replaces the body of each such function, which it finds by this
 * annotation. Stored objects depend on the names and the signatures. */
#define OFFLOADCC_PRIMITIVE(name)                                              \
  static __inline__                                                            \
      __attribute__((unused, annotate("offloadcc.primitive." #name)))
#define OFFLOADCC_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#define OFFLOADCC_VECTORIZE _Pragma("clang loop vectorize(enable)")
/* For a loop that LLVM's vectoriser does not take. x86 ignores the hint, whose
 * number marks the loop, and its line, for the CPU device's own vectoriser. */
#define OFFLOADCC_OUTER_INDEPENDENT                                            \
  _Pragma("clang loop pipeline_initiation_interval(OFFLOADCC_LOOP_MARK)")
#define OFFLOADCC_LOOP_MARK (0xacc + __LINE__ % 500000 * 0x1000)
#else
#define OFFLOADCC_KERNEL
#define OFFLOADCC_PRIMITIVE(name) static __inline__ __attribute__((unused))
#define OFFLOADCC_INDEPENDENT _Pragma("GCC ivdep")
#define OFFLOADCC_VECTORIZE
#define OFFLOADCC_OUTER_INDEPENDENT
#endif
#define OFFLOADCC_HELPER static __inline__ __attribute__((unused))

/* The same integer, but not a constant expression. */
#define OFFLOADCC_NOT_CONSTANT(...) ((__VA_ARGS__) + (int)(long)(char *)0)

/* An argument passed as OFFLOADCC_BY_VALUE. */
#define OFFLOADCC_VALUE(type, arg)                                             \
  (*(type *)(sizeof(type) <= sizeof(arg) ? (void *)(arg).bytes : (arg).address))

/* What an array of this type decays to. */
#define OFFLOADCC_DECAYED(type) __typeof__(&(*(type *)0)[0])

/* Has the type of object, without its qualifiers. */
#ifdef __cplusplus
template <class Type> Type offloadcc_rvalue(const volatile Type &);
#define OFFLOADCC_RVALUE(object) offloadcc_rvalue(object)
#else
#define OFFLOADCC_RVALUE(object) ((void)0, object)
#endif

/* Whether two numbers differ, if only as 0.0 and -0.0 do. A NaN always does. */
#define OFFLOADCC_DIFFERS(a, b)                                                \
  ((a) != (b) ||                                                               \
   __builtin_copysign(1, (double)(a)) != __builtin_copysign(1, (double)(b)))

#ifdef __cplusplus
/* Has the placement form of new, which would otherwise need a header. */
template <class Type> struct offloadcc_element {
  Type value;
  static void *operator new(offloadcc_size, void *place) { return place; }
  static void operator delete(void *, void *) {}
};

/* Constructs the objects that fill size bytes, and returns their number. */
template <class Type>
offloadcc_size offloadcc_construct(Type *first, offloadcc_size size) {
  offloadcc_size count = 0;
  for (; count < size / sizeof(Type); ++count)
    new ((void *)(first + count)) offloadcc_element<Type>;
  return count;
}

template <class Type>
void offloadcc_destroy(Type *first, offloadcc_size count) {
  while (count--)
    first[count].~Type();
}
#endif

/* One instruction on a GPU. GCC's built-in takes only integers. */
#ifdef __clang__
#define OFFLOADCC_FETCH_ADD_REAL(target, value, old)                           \
  ((old) = __atomic_fetch_add(target, value, __ATOMIC_RELAXED))
#else
#define OFFLOADCC_FETCH_ADD_REAL(target, value, old)                           \
  do {                                                                         \
    __typeof__(old) offloadcc_sum;                                             \
    __atomic_load(target, &(old), __ATOMIC_RELAXED);                           \
    do                                                                         \
      offloadcc_sum = (old) + (value);                                         \
    while (!__atomic_compare_exchange(target, &(old), &offloadcc_sum, 1,       \
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED));    \
  } while (0)
#endif

/*===-- Where the calling thread is --------------------------------------===*/

/* acc_on_device(acc_device_not_host), with no need for its header. */
#ifdef __cplusplus
extern "C"
#endif
    int offloadcc_runs_on(int type) __asm__("acc_on_device");
#define OFFLOADCC_IS_ON_DEVICE() offloadcc_runs_on(3)

/* Beside offloadcc_level, where OFFLOADCC_GANG is the first dimension. */
enum offloadcc_gang_dimension {
  OFFLOADCC_GANG_2 = 1 << 3,
  OFFLOADCC_GANG_3 = 1 << 4,
  OFFLOADCC_GANGS = OFFLOADCC_GANG | OFFLOADCC_GANG_2 | OFFLOADCC_GANG_3,
  OFFLOADCC_LANES = OFFLOADCC_WORKER | OFFLOADCC_VECTOR
};

/* How many threads differ from the caller only at these levels, itself too. */
OFFLOADCC_PRIMITIVE(count) offloadcc_index offloadcc_count(unsigned levels) {
  offloadcc_index count = 1;
  if (levels & OFFLOADCC_GANGS) {
    const offloadcc_gang_place *place = offloadcc_current_gang();
    count *= levels & OFFLOADCC_GANG ? place->count[0] : 1;
    count *= levels & OFFLOADCC_GANG_2 ? place->count[1] : 1;
    count *= levels & OFFLOADCC_GANG_3 ? place->count[2] : 1;
  }
  return count;
}

/* The caller's number among them. Vector lanes are neighbours. */
OFFLOADCC_PRIMITIVE(rank) offloadcc_index offloadcc_rank(unsigned levels) {
  offloadcc_index rank = 0;
  if (levels & OFFLOADCC_GANGS) {
    const offloadcc_gang_place *place = offloadcc_current_gang();
    if (levels & OFFLOADCC_GANG_3)
      rank = place->index[2];
    if (levels & OFFLOADCC_GANG_2)
      rank = rank * place->count[1] + place->index[1];
    if (levels & OFFLOADCC_GANG)
      rank = rank * place->count[0] + place->index[0];
  }
  return rank;
}

/* Whether neighbouring threads should take neighbouring iterations, as on a
 * GPU, and not a block each. */
OFFLOADCC_PRIMITIVE(interleaves) int offloadcc_interleaves(void) { return 0; }

/* Waits for every thread of the gang, and makes their writes visible. */
OFFLOADCC_PRIMITIVE(barrier) void offloadcc_barrier(void) {}

/* Every thread of the gang calls this. Copies size bytes at mine, in the thread
 * whose rank at OFFLOADCC_LANES is from, to theirs. */
OFFLOADCC_PRIMITIVE(read_lane)
void offloadcc_read_lane(void *theirs, const void *mine, offloadcc_size size,
                         offloadcc_index from) {
  (void)from;
  __builtin_memcpy(theirs, mine, size);
}

/* The same without waiting for the whole gang. The ranks are cut into groups of
 * this size, and from stands for the thread at its place in the caller's. */
#define OFFLOADCC_NEAR_LANES 32
OFFLOADCC_PRIMITIVE(read_near_lane)
void offloadcc_read_near_lane(void *theirs, const void *mine,
                              offloadcc_size size, offloadcc_index from) {
  offloadcc_read_lane(theirs, mine, size, from);
}

/* Every thread of a gang calls this, at most once. It is true in the gang that
 * calls it last, which then sees what the others wrote before their calls. */
OFFLOADCC_PRIMITIVE(gang_is_last) int offloadcc_gang_is_last(void) {
  return offloadcc_current_gang_is_last();
}

/* Every thread of a gang calls this, and offloadcc_barrier() after what the one
 * for which it is true then does. */
OFFLOADCC_HELPER int offloadcc_acts_for_gang(void) {
  offloadcc_barrier();
  return offloadcc_rank(OFFLOADCC_LANES) == 0;
}

/*===-- What only a GPU has a use for ------------------------------------===*/

/* A kernel that calls this is built twice, and it is true in the build for a
 * launch that fits: one whose grid has a place for every iteration of the loops
 * in the OFFLOADCC_BY_AXIS captures, and whose blocks have that many lanes,
 * unless that is 0. The next three, too, are called only by a kernel itself. */
OFFLOADCC_PRIMITIVE(is_fitted) int offloadcc_is_fitted(int lanes) {
  (void)lanes;
  return 0;
}

/* The kernel only reads its captures, runs one OpenMP loop, and writes back the
 * variables that the loop may have changed. */
OFFLOADCC_PRIMITIVE(is_one_loop) void offloadcc_is_one_loop(void) {}

/* Each slot that has a bit here holds what would be right as a restrict
 * parameter. */
OFFLOADCC_PRIMITIVE(restricts) void offloadcc_restricts(offloadcc_size slots) {
  (void)slots;
}

/* All the threads of a gang have the same copy of this local array. */
OFFLOADCC_PRIMITIVE(share_in_gang) void offloadcc_share_in_gang(void *array) {
  (void)array;
}

/* The caller's place along an axis of a grid that fits: its gang's, or its own
 * if the loop has more levels than that. */
OFFLOADCC_PRIMITIVE(place) unsigned offloadcc_place(int axis, unsigned levels) {
  (void)axis, (void)levels;
  return 0;
}

/* Every thread of a gang runs this. Fills the gang's array cache from
 * data[first] on, but for the elements that do not lie from begin to end. */
#define OFFLOADCC_FILL_CACHE(cache, data, first, begin, end)                   \
  do {                                                                         \
    unsigned offloadcc_at = (unsigned)offloadcc_rank(OFFLOADCC_VECTOR);        \
    for (; offloadcc_at < (unsigned)OFFLOADCC_EXTENT(cache);                   \
         offloadcc_at += (unsigned)offloadcc_count(OFFLOADCC_VECTOR)) {        \
      offloadcc_size offloadcc_from =                                          \
          (offloadcc_size)(data) +                                             \
          (offloadcc_size)((first) + offloadcc_at) * sizeof *(cache);          \
      if (offloadcc_from >= (offloadcc_size)(begin) &&                         \
          offloadcc_from + sizeof *(cache) <= (offloadcc_size)(end))           \
        (cache)[offloadcc_at] = (data)[(first) + offloadcc_at];                \
    }                                                                          \
    offloadcc_barrier();                                                       \
  } while (0)

/*===-- Loops ------------------------------------------------------------===*/

/* The iterations of a loop that fall to the caller. */
typedef struct offloadcc_share {
  offloadcc_index next, end, stride;
} offloadcc_share;

/* The trips of a loop whose last possible index is distance past its first. */
OFFLOADCC_HELPER offloadcc_index offloadcc_trips(offloadcc_index distance,
                                                 offloadcc_index step) {
  return step ? distance / step + 1 : 0;
}

/* The same for a distance that may be past the range of offloadcc_index. */
OFFLOADCC_HELPER offloadcc_index offloadcc_steps(offloadcc_size distance,
                                                 offloadcc_size step) {
  return step ? (offloadcc_index)(distance / step + 1) : 0;
}

/* From one integer up to another, in the type that C compares them in. */
#define OFFLOADCC_DISTANCE(from, to)                                           \
  ((offloadcc_size)(__typeof__((from) + (to)))(to) -                           \
   (offloadcc_size)(__typeof__((from) + (to)))(from))

/* The index in a given trip. Nothing on the way overflows. */
#define OFFLOADCC_INDEX(type, first, trip, step)                               \
  ((type)((offloadcc_size)(first) +                                            \
          (offloadcc_size)(trip) * (offloadcc_size)(step)))

/* The low size bytes of value, as a signed number. */
OFFLOADCC_HELPER offloadcc_index offloadcc_narrow(offloadcc_index value,
                                                  offloadcc_size size) {
  int spare = (int)(8 * (sizeof value - size));
  return (offloadcc_index)((offloadcc_size)value << spare) >> spare;
}

OFFLOADCC_HELPER offloadcc_share offloadcc_share_of(offloadcc_index trips,
                                                    unsigned levels) {
  offloadcc_index rank = offloadcc_rank(levels);
  offloadcc_index count = offloadcc_count(levels);
  offloadcc_share share;
  if (offloadcc_interleaves() && levels & OFFLOADCC_STRIP) {
    offloadcc_index lanes = offloadcc_count(levels & OFFLOADCC_LANES);
    offloadcc_index each = (trips + count - 1) / count * lanes;
    offloadcc_index first = offloadcc_rank(OFFLOADCC_STRIP) * each;
    share.next = first + offloadcc_rank(levels & OFFLOADCC_LANES);
    share.end = first + each < trips ? first + each : trips;
    share.stride = lanes;
  } else if (offloadcc_interleaves()) {
    share.next = rank;
    share.end = trips;
    share.stride = count;
  } else {
    offloadcc_index each = trips / count, left = trips % count;
    share.next = rank * each + (rank < left ? rank : left);
    share.end = share.next + each + (rank < left);
    share.stride = 1;
  }
  return share;
}

/* When the iterations are not independent, one thread takes them all. */
OFFLOADCC_HELPER offloadcc_share offloadcc_share_if(int independent,
                                                    offloadcc_index trips,
                                                    unsigned levels) {
  offloadcc_share share = offloadcc_share_of(trips, levels);
  if (!independent) {
    share.next = 0;
    share.end = offloadcc_rank(levels) == 0 ? trips : 0;
    share.stride = 1;
  }
  return share;
}

/* The one iteration, or none, that falls to the caller in a grid that fits. */
OFFLOADCC_HELPER offloadcc_share offloadcc_share_axis(int axis,
                                                      const offloadcc_arg *slot,
                                                      unsigned levels) {
  offloadcc_share share;
  share.next = offloadcc_place(axis, levels);
  share.end = (unsigned)OFFLOADCC_VALUE(const offloadcc_index, *slot);
  share.stride = share.end - share.next;
  return share;
}

/* One loop of a collapsed nest. The nest runs a row at a time, so that the
 * innermost stays a plain loop, and its loops count like the digits of a
 * number, so that only the first row needs a division. */
typedef struct offloadcc_digit {
  /* leap is what trip grows by from one row to the next, before any carry. */
  offloadcc_index trips, trip, leap;
} offloadcc_digit;

/* Shares out a nest, outermost loop first, and moves it to the first row. */
OFFLOADCC_HELPER offloadcc_share offloadcc_share_nest(offloadcc_digit *loops,
                                                      int depth,
                                                      int independent,
                                                      unsigned levels) {
  offloadcc_index trips = 1, next, leap;
  offloadcc_share share;
  int at;
  for (at = 0; at < depth; ++at)
    trips *= loops[at].trips;
  share = offloadcc_share_if(independent, trips, levels);
  next = share.next;
  leap = offloadcc_interleaves() ? share.stride : 0;
  if (next >= share.end)
    return share;
  for (at = depth - 1; at > 0; --at) {
    loops[at].trip = next % loops[at].trips;
    loops[at].leap = leap % loops[at].trips;
    next /= loops[at].trips;
    leap /= loops[at].trips;
  }
  loops[0].trip = next;
  loops[0].leap = leap;
  return share;
}

/* The same in a grid that fits, from the axis and slot of the innermost. */
OFFLOADCC_HELPER offloadcc_share offloadcc_share_axes(offloadcc_digit *loops,
                                                      int depth, int axis,
                                                      const offloadcc_arg *slot,
                                                      unsigned levels) {
  offloadcc_share share = {0, 1, 1};
  for (; depth--; ++axis, ++slot) {
    offloadcc_share along = offloadcc_share_axis(axis, slot, levels);
    loops[depth].trip = along.next;
    share.end &= along.next < along.end;
  }
  return share;
}

/* The caller's iterations in the current row of the innermost loop. */
OFFLOADCC_HELPER offloadcc_share offloadcc_row(const offloadcc_share *nest,
                                               const offloadcc_digit *loop) {
  offloadcc_share row;
  row.next = loop->trip;
  row.end = row.next + (offloadcc_interleaves() ? 1 : nest->end - nest->next);
  if (!offloadcc_interleaves() && row.end > loop->trips)
    row.end = loop->trips;
  row.stride = 1;
  return row;
}

OFFLOADCC_HELPER void offloadcc_next_row(offloadcc_share *nest,
                                         offloadcc_digit *loops, int depth) {
  offloadcc_index carry = 0;
  if (offloadcc_interleaves()) {
    nest->next += nest->stride;
  } else {
    --depth;
    nest->next += loops[depth].trips - loops[depth].trip;
    loops[depth].trip = 0;
    carry = 1;
  }
  while (--depth) {
    loops[depth].trip += loops[depth].leap + carry;
    carry = loops[depth].trip >= loops[depth].trips;
    loops[depth].trip -= carry ? loops[depth].trips : 0;
  }
  loops[0].trip += loops[0].leap + carry;
}

/* A CPU runs a nest with `tile` block by block, and its share is one of blocks.
 * This is one loop's size of block, and its trips in the current one. */
typedef struct offloadcc_block {
  offloadcc_index size, begin, end;
} offloadcc_block;

OFFLOADCC_HELPER offloadcc_index offloadcc_blocks_along(
    const offloadcc_digit *loop, const offloadcc_block *block) {
  return (loop->trips + block->size - 1) / block->size;
}

OFFLOADCC_HELPER void offloadcc_enter_block(const offloadcc_share *nest,
                                            offloadcc_digit *loops,
                                            offloadcc_block *blocks,
                                            int depth) {
  offloadcc_index number = nest->next;
  while (nest->next < nest->end && depth--) {
    offloadcc_block *block = &blocks[depth];
    offloadcc_index count = offloadcc_blocks_along(&loops[depth], block);
    loops[depth].trip = block->begin = number % count * block->size;
    block->end = block->begin + block->size < loops[depth].trips
                     ? block->begin + block->size
                     : loops[depth].trips;
    number /= count;
  }
}

/* Halves the blocks, from the outermost loop in, until each thread has several.
 */
OFFLOADCC_HELPER offloadcc_share offloadcc_share_blocks(offloadcc_digit *loops,
                                                        offloadcc_block *blocks,
                                                        int depth,
                                                        unsigned levels) {
  offloadcc_index count, wanted = 4 * (offloadcc_count(levels) - 1);
  offloadcc_share share;
  int at, halved = 0;
  if (offloadcc_interleaves())
    return offloadcc_share_nest(loops, depth, 1, levels);
  for (;;) {
    for (count = 1, at = 0; at < depth; ++at)
      count *= offloadcc_blocks_along(&loops[at], &blocks[at]);
    while (halved < depth && blocks[halved].size == 1)
      ++halved;
    if (count >= wanted || halved == depth)
      break;
    blocks[halved].size /= 2;
  }
  share = offloadcc_share_of(count, levels);
  offloadcc_enter_block(&share, loops, blocks, depth);
  return share;
}

OFFLOADCC_HELPER offloadcc_share
offloadcc_block_row(const offloadcc_share *nest, const offloadcc_digit *loop,
                    const offloadcc_block *block) {
  offloadcc_share row = offloadcc_row(nest, loop);
  if (!offloadcc_interleaves())
    row.end = block->end;
  return row;
}

OFFLOADCC_HELPER void offloadcc_next_block_row(offloadcc_share *nest,
                                               offloadcc_digit *loops,
                                               offloadcc_block *blocks,
                                               int depth) {
  int at = depth - 1;
  if (offloadcc_interleaves()) {
    offloadcc_next_row(nest, loops, depth);
    return;
  }
  while (at--) {
    if (++loops[at].trip < blocks[at].end)
      return;
    loops[at].trip = blocks[at].begin;
  }
  ++nest->next;
  offloadcc_enter_block(nest, loops, blocks, depth);
}

/* Whether two half-open ranges of memory share no byte. */
#define OFFLOADCC_DISJOINT(begin, end, other_begin, other_end)                 \
  ((offloadcc_size)(end) <= (offloadcc_size)(other_begin) ||                   \
   (offloadcc_size)(other_end) <= (offloadcc_size)(begin))

/* Whether pointer is to none of the size bytes at object. */
#define OFFLOADCC_OUTSIDE(pointer, object, size)                               \
  ((offloadcc_size)(pointer) - (offloadcc_size)(object) >= (size))

OFFLOADCC_HELPER offloadcc_index offloadcc_least(offloadcc_index a,
                                                 offloadcc_index b) {
  return a < b ? a : b;
}

OFFLOADCC_HELPER offloadcc_index offloadcc_greatest(offloadcc_index a,
                                                    offloadcc_index b) {
  return a < b ? b : a;
}

/* A loop's first index, the bound of its < and the bound of its <=, kept within
 * the tile that the kernel has been given. */
#define OFFLOADCC_TILE_BEGIN(type, ...)                                        \
  ((type)offloadcc_greatest((offloadcc_index)(__VA_ARGS__),                    \
                            offloadcc_tile_begin))
#define OFFLOADCC_TILE_END(type, ...)                                          \
  ((type)offloadcc_least((offloadcc_index)(__VA_ARGS__), offloadcc_tile_end))
#define OFFLOADCC_TILE_LAST(type, ...)                                         \
  ((type)offloadcc_least((offloadcc_index)(__VA_ARGS__),                       \
                         offloadcc_tile_end - 1))

/* Whether count pointers, from table[first], are in order up or down and at
 * least width bytes apart. */
OFFLOADCC_HELPER int offloadcc_rows_apart(const void *table,
                                          offloadcc_index first,
                                          offloadcc_index count,
                                          offloadcc_index width) {
  const char *const *row = (const char *const *)table + first;
  int up = 1, down = 1;
  for (; count > 1; --count, ++row) {
    offloadcc_index gap = (offloadcc_index)row[1] - (offloadcc_index)row[0];
    up &= gap >= width;
    down &= -gap >= width;
  }
  return up | down;
}

/* The highest or the lowest of those pointers, plus offset bytes. */
OFFLOADCC_HELPER const void *offloadcc_rows_edge(const void *table,
                                                 offloadcc_index first,
                                                 offloadcc_index count,
                                                 int highest,
                                                 offloadcc_index offset) {
  const char *const *row = (const char *const *)table + first;
  offloadcc_index edge = count > 0 ? (offloadcc_index)*row : 0;
  for (; count > 0; --count, ++row)
    edge = highest ? offloadcc_greatest(edge, (offloadcc_index)*row)
                   : offloadcc_least(edge, (offloadcc_index)*row);
  return (const void *)(edge + offset);
}

/*===-- Reductions -------------------------------------------------------===*/

#define OFFLOADCC_ADD(a, b) ((a) + (b))
#define OFFLOADCC_MULTIPLY(a, b) ((a) * (b))
#define OFFLOADCC_MAX(a, b) ((a) < (b) ? (b) : (a))
#define OFFLOADCC_MIN(a, b) ((b) < (a) ? (b) : (a))
#define OFFLOADCC_FMAX(a, b) ((a) < (b) || (a) != (a) ? (b) : (a))
#define OFFLOADCC_FMIN(a, b) ((b) < (a) || (a) != (a) ? (b) : (a))
#define OFFLOADCC_BIT_AND(a, b) ((a) & (b))
#define OFFLOADCC_BIT_OR(a, b) ((a) | (b))
#define OFFLOADCC_BIT_XOR(a, b) ((a) ^ (b))
#define OFFLOADCC_AND(a, b) ((a) && (b))
#define OFFLOADCC_OR(a, b) ((a) || (b))

/* The value that changes nothing. A template's type is not known when it is
 * rewritten, so the extremes are worked out from how the type converts. */
#ifdef __cplusplus
#define OFFLOADCC_ADD_IDENTITY(type) ((type)(-0.0))
#else
#define OFFLOADCC_ADD_IDENTITY(type) ((type)(-(type)0))
#endif
#define OFFLOADCC_MULTIPLY_IDENTITY(type) ((type)1)
#define OFFLOADCC_MAX_IDENTITY(type)                                           \
  (OFFLOADCC_IS_REAL(type) ? (type)(-__builtin_inf())                          \
                           : (type)OFFLOADCC_LEAST(type))
#define OFFLOADCC_MIN_IDENTITY(type)                                           \
  (OFFLOADCC_IS_REAL(type) ? (type)__builtin_inf()                             \
                           : (type)~OFFLOADCC_LEAST(type))
#if defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__
#define OFFLOADCC_FMAX_IDENTITY(type) OFFLOADCC_MAX_IDENTITY(type)
#define OFFLOADCC_FMIN_IDENTITY(type) OFFLOADCC_MIN_IDENTITY(type)
#else
#define OFFLOADCC_FMAX_IDENTITY(type) ((type)__builtin_nan(""))
#define OFFLOADCC_FMIN_IDENTITY(type) ((type)__builtin_nan(""))
#endif
#define OFFLOADCC_BIT_AND_IDENTITY(type) ((type)(-1))
#define OFFLOADCC_BIT_OR_IDENTITY(type) ((type)0)
#define OFFLOADCC_BIT_XOR_IDENTITY(type) ((type)0)
#define OFFLOADCC_AND_IDENTITY(type) ((type)1)
#define OFFLOADCC_OR_IDENTITY(type) ((type)0)
#define OFFLOADCC_IS_REAL(type) ((type)0.5 > (type)0 && (type)0.5 < (type)1)
#define OFFLOADCC_LEAST(type)                                                  \
  ((__uint128_t)((type)(-1) < (type)0) << ((8 * sizeof(type) - 1) & 127))

/* Every thread of the gang runs this, and ends with the gang's total. Only the
 * ranks that are multiples of twice the gap count in a step. */
#define OFFLOADCC_REDUCE_LANES(op, value)                                      \
  do {                                                                         \
    offloadcc_index offloadcc_lane = offloadcc_rank(OFFLOADCC_LANES);          \
    offloadcc_index offloadcc_lanes = offloadcc_count(OFFLOADCC_LANES);        \
    offloadcc_index offloadcc_gap = 1;                                         \
    __typeof__(value) offloadcc_mine = (value), offloadcc_theirs = (value);    \
    for (; offloadcc_gap < offloadcc_lanes; offloadcc_gap *= 2) {              \
      int offloadcc_paired = offloadcc_lane + offloadcc_gap < offloadcc_lanes; \
      offloadcc_index offloadcc_from =                                         \
          offloadcc_lane + offloadcc_paired * offloadcc_gap;                   \
      if (offloadcc_gap < OFFLOADCC_NEAR_LANES)                                \
        offloadcc_read_near_lane(&offloadcc_theirs, &offloadcc_mine,           \
                                 sizeof(value), offloadcc_from);               \
      else                                                                     \
        offloadcc_read_lane(&offloadcc_theirs, &offloadcc_mine, sizeof(value), \
                            offloadcc_from);                                   \
      if (offloadcc_paired)                                                    \
        offloadcc_mine = op(offloadcc_mine, offloadcc_theirs);                 \
    }                                                                          \
    offloadcc_read_lane(&offloadcc_theirs, &offloadcc_mine, sizeof(value), 0); \
    (value) = offloadcc_theirs;                                                \
  } while (0)

/* Every thread of the last gang runs this. Folds each gang's value, stride
 * bytes apart from first, into result. The order is fixed, so sums repeat
 * exactly. */
#define OFFLOADCC_REDUCE_GANGS(op, result, first, stride)                      \
  do {                                                                         \
    typedef __typeof__(first) offloadcc_part;                                  \
    offloadcc_part offloadcc_total = op##_IDENTITY(offloadcc_part);            \
    offloadcc_index offloadcc_gang = offloadcc_rank(OFFLOADCC_LANES);          \
    for (; offloadcc_gang < offloadcc_count(OFFLOADCC_GANGS);                  \
         offloadcc_gang += offloadcc_count(OFFLOADCC_LANES))                   \
      offloadcc_total =                                                        \
          op(offloadcc_total, *(offloadcc_part *)((char *)&(first) +           \
                                                  offloadcc_gang * (stride))); \
    OFFLOADCC_REDUCE_LANES(op, offloadcc_total);                               \
    if (offloadcc_rank(OFFLOADCC_LANES) == 0)                                  \
      (result) = op(result, offloadcc_total);                                  \
  } while (0)

#endif
