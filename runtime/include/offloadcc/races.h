/* How code built with --check tells the runtime of its parallel loops. Like
 * abi.h, this comes before the user's first line. Stored objects depend on it,
 * so it changes only with OFFLOADCC_CHECK_VERSION. */
#ifndef OFFLOADCC_RACES_H
#define OFFLOADCC_RACES_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OFFLOADCC_NOTHROW __attribute__((__nothrow__))

enum offloadcc_loop_flags {
  /* The workers or vector lanes of one gang may share the iterations. */
  OFFLOADCC_LOOP_LANES = 1 << 0,
  /* An OpenMP worksharing loop. */
  OFFLOADCC_LOOP_OPENMP = 1 << 1,
  /* The gangs share the iterations, and no loop around it is shared. */
  OFFLOADCC_LOOP_GANGS = 1 << 2
};

/* Returns whether the calling thread watches the loop for races, and so must
 * make the other calls. It then runs the iterations one after another.
 * indices names the loops that run as one, outermost first, as in "i j", and is
 * empty if they are not integers. reduced likewise names reduction variables.
 * The strings are static. */
int offloadcc_race_begin_loop(unsigned flags, const char *file, int line,
                              const char *indices,
                              const char *reduced) OFFLOADCC_NOTHROW;
/* Starts an iteration. The innermost index comes first, and spare ones are 0.
 */
#define OFFLOADCC_RACE_INDICES 4
void offloadcc_race_iteration(offloadcc_index, offloadcc_index, offloadcc_index,
                              offloadcc_index) OFFLOADCC_NOTHROW;
void offloadcc_race_end_loop(void) OFFLOADCC_NOTHROW;

/* These go around a region that may run several OFFLOADCC_LOOP_GANGS loops, and
 * have the iterations of each compared with those of the others. The second is
 * called only if the first returns true. */
int offloadcc_race_begin_region(void) OFFLOADCC_NOTHROW;
void offloadcc_race_end_region(void) OFFLOADCC_NOTHROW;

/* Comes between the header of a for loop and its body. */
#define OFFLOADCC_ITERATION(watched, ...)                                      \
  if ((watched) && (offloadcc_race_iteration(__VA_ARGS__), 0)) {               \
  } else

/* A thread's own memory is watched only where it is declared as one of these,
 * until the innermost loop ends. */
enum offloadcc_local_kind {
  /* A gang's array or struct, which the lanes of that loop share. */
  OFFLOADCC_GANG_ARRAY,
  /* A gang's scalar, which may carry a value between that loop's iterations. */
  OFFLOADCC_GANG_SCALAR,
  /* Private to that loop, and shared by the lanes of the loops inside it. */
  OFFLOADCC_PRIVATE_ARRAY,
  /* The same, and it has no value yet. */
  OFFLOADCC_UNSET_ARRAY
};
void offloadcc_race_local(int kind, const volatile void *at,
                          offloadcc_size size) OFFLOADCC_NOTHROW;

/* While this is set, the calling thread's OpenMP teams are known to have no
 * race, and are not watched. */
void offloadcc_race_skip_teams(int skip) OFFLOADCC_NOTHROW;

/* Says that a local scalar is a private copy, with no value yet. The compiler
 * replaces this with tests of the variable's reads, so nothing defines it. */
void offloadcc_race_unset_scalar(const volatile void *at) OFFLOADCC_NOTHROW;

/*===-- Only the compiler's passes call the rest -------------------------===*/

/* Comes before an OpenMP parallel construct that cannot tell how many threads
 * it has. If it returns true, the construct runs on one, with its loops
 * watched, and is followed by offloadcc_race_end_team. */
int offloadcc_race_begin_team(void);
/* A variable on the stack that the team shares. */
void offloadcc_race_team_data(const void *at, offloadcc_size size);
void offloadcc_race_end_team(void);

/* The current iteration has taken a lock, or may have. */
void offloadcc_race_synchronise(void);

#ifdef __cplusplus
}
#endif

#endif
