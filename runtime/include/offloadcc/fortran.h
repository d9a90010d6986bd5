/* The calls that compiled Fortran makes on the host. A directive is described
 * one call at a time, from offloadcc_fortran_begin() to one of the calls that
 * end it. Stored objects depend on every signature and value here. */
#ifndef OFFLOADCC_FORTRAN_H
#define OFFLOADCC_FORTRAN_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct offloadcc_fortran_dim {
  offloadcc_index lower, extent;
  /* In bytes. */
  offloadcc_index stride;
} offloadcc_fortran_dim;

/* flang's CFI_cdesc_t. An absent argument's is null. */
typedef struct offloadcc_descriptor {
  char *base;
  offloadcc_size element_size;
  int version;
  unsigned char rank;
  signed char type;
  unsigned char attribute, extra;
  /* Only rank of them exist. The last extent of an assumed size is -1. */
  offloadcc_fortran_dim dims[15];
} offloadcc_descriptor;

/* flags are offloadcc_acc_flags. Directives nest, since a clause may call a
 * function. */
void offloadcc_fortran_begin(const offloadcc_site *site, offloadcc_index flags,
                             offloadcc_index queue);
void offloadcc_fortran_wait_for(offloadcc_index queue);
void offloadcc_fortran_wait_on(offloadcc_index device);

/* One for each dimension of the next item, or none for all of it. */
void offloadcc_fortran_subscript(offloadcc_index first, offloadcc_index last,
                                 offloadcc_index step);
/* pointer is the pointer's or allocatable's own descriptor, or null. */
void offloadcc_fortran_item(offloadcc_index flags, const char *text,
                            const offloadcc_descriptor *data, void *pointer);
/* An item with OFFLOADCC_FOLLOWED. array may be null; otherwise pointer is in
 * its first element. */
void offloadcc_fortran_follow(const char *text, void *pointer,
                              const offloadcc_descriptor *array);

/* Each of these fills the kernel's next slot. */
void offloadcc_fortran_word(offloadcc_index value);
/* kind is an offloadcc_capture_kind. A value whose host is null is zero. */
void offloadcc_fortran_capture(offloadcc_index kind, const char *name,
                               void *host, offloadcc_size size);
/* The device's address of the lowest byte of data. */
void offloadcc_fortran_object(const char *name,
                              const offloadcc_descriptor *data,
                              offloadcc_index is_written);
/* The device's address of its first element, in the section that the clause
 * with this text lists. */
void offloadcc_fortran_section(const char *name, const char *clause,
                               const offloadcc_descriptor *data,
                               offloadcc_index is_written);
/* Fills 1 + 3 * rank slots: with the size of an element, or -1 if data is null,
 * and with each offloadcc_fortran_dim. */
void offloadcc_fortran_shape(const offloadcc_descriptor *data,
                             offloadcc_index rank);

/* The first element of data, its lowest byte, and the number of bytes from that
 * to its highest. */
void *offloadcc_fortran_base(const offloadcc_descriptor *data);
void *offloadcc_fortran_lowest(const offloadcc_descriptor *data);
offloadcc_size offloadcc_fortran_span(const offloadcc_descriptor *data);
/* How far the first element of whole lies past the lowest byte of part. */
offloadcc_index offloadcc_fortran_offset(const offloadcc_descriptor *whole,
                                         const offloadcc_descriptor *part);
/* Stops the program if data has gaps, and otherwise returns its elements. */
offloadcc_index offloadcc_fortran_reduced(const char *name,
                                          const offloadcc_descriptor *data);

/* The fields of offloadcc_launch. */
void offloadcc_fortran_sizes(offloadcc_index gangs, offloadcc_index gangs_2,
                             offloadcc_index gangs_3, offloadcc_index workers,
                             offloadcc_index lanes);

/*===-- The calls that end a directive -----------------------------------===*/

void offloadcc_fortran_launch(offloadcc_kernel kernel, offloadcc_index levels,
                              offloadcc_index iterations, offloadcc_index cost);
offloadcc_data_region *offloadcc_fortran_begin_data(void);
void offloadcc_fortran_enter_data(void);
void offloadcc_fortran_exit_data(void);
void offloadcc_fortran_update(void);
void offloadcc_fortran_wait(void);
void offloadcc_fortran_declare(void);
/* The device's address of the first element of the one item's array. */
void *offloadcc_fortran_use_device(void);

/* For the part of a region that the host runs. They reach the device's copy of
 * the bytes at host, in the directive's queue, or the host's if it has none. */
void offloadcc_fortran_load(void *value, const void *host, offloadcc_size size);
void offloadcc_fortran_store(const void *value, void *host,
                             offloadcc_size size);

/*===-- The rest ---------------------------------------------------------===*/

/* region may be null. */
void offloadcc_fortran_end_data(offloadcc_data_region *region);

/* A local variable ends. The current device drops what 'enter data' made of it.
 */
void offloadcc_fortran_forget(const offloadcc_site *site,
                              const offloadcc_descriptor *local);

/* What calls of acc_attach and acc_detach become. pointer is the pointer's own
 * descriptor, and queue may be null. */
void offloadcc_fortran_attach(void *pointer, const offloadcc_descriptor *queue);
void offloadcc_fortran_detach(void *pointer, const offloadcc_descriptor *queue);
void offloadcc_fortran_detach_finalize(void *pointer,
                                       const offloadcc_descriptor *queue);

/* For an allocatable in 'declare'. The first comes after anything that may
 * change its allocation, and has the device follow. The second comes before a
 * DEALLOCATE. */
void offloadcc_fortran_allocated(const offloadcc_site *site, const char *name,
                                 offloadcc_descriptor *variable);
void offloadcc_fortran_deallocating(const offloadcc_site *site,
                                    const char *name,
                                    offloadcc_descriptor *variable);

#ifdef __cplusplus
}
#endif

#endif
