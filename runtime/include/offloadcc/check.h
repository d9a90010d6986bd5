/* The calls that --check adds to a program. Stored objects depend on these
 * layouts, so they change only with OFFLOADCC_CHECK_VERSION. */
#ifndef OFFLOADCC_CHECK_H
#define OFFLOADCC_CHECK_H

#include "abi.h"
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OFFLOADCC_CHECK_VERSION 1

enum offloadcc_access_flags {
  OFFLOADCC_ACCESS_WRITES = 1 << 0,
  OFFLOADCC_ACCESS_POINTER = 1 << 1,
  /* Set by the runtime once it has reported the site. */
  OFFLOADCC_ACCESS_REPORTED = 1 << 2,
  /* A volatile or atomic read, by which code may wait for another's write. */
  OFFLOADCC_ACCESS_POLLS = 1 << 3,
  /* An atomic load, store or update. */
  OFFLOADCC_ACCESS_ATOMIC = 1 << 4,
  /* It names a global variable, or a part of one. */
  OFFLOADCC_ACCESS_GLOBAL = 1 << 5,
  /* It has no subscript. */
  OFFLOADCC_ACCESS_SCALAR = 1 << 6,
  /* A copy or a fill of a block, such as a struct. */
  OFFLOADCC_ACCESS_BLOCK = 1 << 7,
  /* A store of a value computed from the old one, as in x += 1. */
  OFFLOADCC_ACCESS_UPDATES = 1 << 8,
  /* A store of the same value in every iteration, under a test of the same
   * data, as in if (!seen[v]) seen[v] = 1. */
  OFFLOADCC_ACCESS_TEST_AND_SET = 1 << 9,
  /* The flags from OFFLOADCC_ACCESS_ATOMIC on are set where they apply. The
   * objects of release 0.1.0 have none of them. */
  OFFLOADCC_ACCESS_DESCRIBED = 1 << 10
};

/* One load or store in the source. */
typedef struct offloadcc_access_site {
  const char *file;
  /* The pointer or array that it goes through; may be empty. */
  const char *name;
  int line;
  int flags;
} offloadcc_access_site;

/* An access that each iteration of a loop makes, stride bytes further on. */
typedef struct offloadcc_sweep {
  const char *first;
  ptrdiff_t stride;
  size_t size;
  offloadcc_access_site *site;
} offloadcc_sweep;

/* Called by each object, before the program's own constructors. */
void offloadcc_check_start(int version);

/* Each comes just before what it announces. A CPU image calls the same with
 * offloadcc_check_device_ in place of offloadcc_check_host_. */
void offloadcc_check_host_access(const void *at, size_t size,
                                 offloadcc_access_site *site);
void offloadcc_check_host_loop(const offloadcc_sweep *sweeps, size_t count,
                               size_t trips);
/* Comes just after the allocation. block may be null. */
void offloadcc_check_host_allocated(const void *block, size_t size);

void offloadcc_check_device_access(const void *at, size_t size,
                                   offloadcc_access_site *site);
void offloadcc_check_device_loop(const offloadcc_sweep *sweeps, size_t count,
                                 size_t trips);
void offloadcc_check_device_allocated(const void *block, size_t size);

/* A Fortran statement accesses every element of an array. */
struct offloadcc_descriptor;
void offloadcc_check_host_array(const struct offloadcc_descriptor *array,
                                offloadcc_access_site *site);
void offloadcc_check_device_array(const struct offloadcc_descriptor *array,
                                  offloadcc_access_site *site);

/* A private scalar is read before it is set. */
void offloadcc_check_host_unset(offloadcc_access_site *site);
void offloadcc_check_device_unset(offloadcc_access_site *site);

void offloadcc_check_freed(const void *block);
/* A local variable begins or ends. */
void offloadcc_check_forget(const void *at, size_t size);
/* A function is given a pointer. is_checked is null unless the function was
 * itself built with --check. */
void offloadcc_check_lend(const void *at, const void *is_checked);

/* The same two with the line of the call. site may be null. */
void offloadcc_check_freed_at(const void *block,
                              const offloadcc_access_site *site);
void offloadcc_check_lend_at(const void *at, const void *is_checked,
                             const offloadcc_access_site *site);

/* A virtual call finds function in table. The site names the object. */
void offloadcc_check_host_virtual_call(const void *table, const void *function,
                                       offloadcc_access_site *site);
void offloadcc_check_device_virtual_call(const void *table,
                                         const void *function,
                                         offloadcc_access_site *site);

/* The next call is of a data routine such as acc_copyin, for the named data. */
void offloadcc_check_routine(const offloadcc_site *site, const char *name);

/* These go around a call of the MPI function that the site names. Each argument
 * is widened to a word, and bit i of pointers is set if argument i is a
 * pointer. The second call is given the result of the first. */
void *offloadcc_check_before_mpi(const offloadcc_access_site *site,
                                 const size_t *arguments, size_t count,
                                 size_t pointers);
void offloadcc_check_after_mpi(void *call);

#ifdef __cplusplus
}
#endif

#endif
