/* Short forms for the commonest initialisers of the records in abi.h. */
#ifndef OFFLOADCC_RECORDS_H
#define OFFLOADCC_RECORDS_H

#include "abi.h"

/* The number of elements in the first dimension of an array. */
#define OFFLOADCC_EXTENT(array)                                                \
  ((offloadcc_index)(sizeof((array)[0]) ? sizeof(array) / sizeof((array)[0])   \
                                        : 0))

/* A bound or an estimate that the host works out from a region's expressions.
 * The program made no such reads, so --check lets them pass. */
typedef offloadcc_index offloadcc_inferred;

/* An offloadcc_site. */
#define OFFLOADCC_SITE(file, line, function)                                   \
  {OFFLOADCC_ABI_VERSION, line, file, function}

/* An offloadcc_dim for pointer[start:length], for array[start:length], and for
 * all of an array. */
#define OFFLOADCC_SECTION(pointer, start, length)                              \
  {start, length, 1, sizeof((pointer)[0]), -1}
#define OFFLOADCC_ARRAY_SECTION(array, start, length)                          \
  {start, length, 1, sizeof((array)[0]), OFFLOADCC_EXTENT(array)}
#define OFFLOADCC_WHOLE_ARRAY(array)                                           \
  OFFLOADCC_ARRAY_SECTION(array, 0, OFFLOADCC_EXTENT(array))

/* The first fields of an offloadcc_ref: for one object, and for the elements
 * that an array of offloadcc_dim selects. */
#define OFFLOADCC_OBJECT(spelling, object)                                     \
  .text = spelling, .data = (void *)&object, .element_size = sizeof(object)
#define OFFLOADCC_ELEMENTS(spelling, base, dimensions)                         \
  .text = spelling, .data = (void *)base,                                      \
  .element_size = dimensions[OFFLOADCC_RANK(dimensions) - 1].pitch,            \
  .dims = dimensions, .rank = OFFLOADCC_RANK(dimensions)
#define OFFLOADCC_RANK(dimensions) (sizeof dimensions / sizeof(offloadcc_dim))

/* An offloadcc_variable. */
#define OFFLOADCC_VARIABLE(storage, variable)                                  \
  {#variable, (void *)&variable, sizeof(variable), storage}

/* An offloadcc_capture of a variable, and of a pointer's value. */
#define OFFLOADCC_CAPTURE(kind, variable)                                      \
  {kind, #variable, (void *)&variable, sizeof(variable)}
#define OFFLOADCC_CAPTURE_POINTER(pointer)                                     \
  {OFFLOADCC_BY_POINTER, #pointer, (void *)pointer, 0}

/* The same for the trips of a loop, of which a block should have tile. */
#define OFFLOADCC_CAPTURE_AXIS(trips, tile)                                    \
  {OFFLOADCC_BY_AXIS, #trips, (void *)&trips, (offloadcc_size)(tile)}

/* The first fields of an offloadcc_reach. */
#define OFFLOADCC_REACH(spelling, address, how)                                \
  .flags = how, .name = spelling, .data = (void *)address

/* The last fields of an offloadcc_acc_directive with no async and no wait. */
#define OFFLOADCC_SYNCHRONOUS .queue = OFFLOADCC_NO_QUEUE, .wait_device = -1

#endif
